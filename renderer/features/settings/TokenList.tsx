import type { JSX } from 'react';
import { Button } from '../../ui/Button';
import type { Task } from '../../ui/task';

interface TokenListProps {
  label: string;
  tokens: { id: string; name: string; detail: string }[];
  task: Task;
  onRevoke: (id: string) => Promise<void>;
}

export function TokenList({ label, tokens, task, onRevoke }: TokenListProps): JSX.Element | null {
  const revoke = (id: string): void =>
    task.start('Revoking…', () => onRevoke(id).then(() => 'The token is revoked.'));
  if (tokens.length === 0) return null;
  return (
    <ul aria-label={label}>
      {tokens.map(({ id, name, detail }) => (
        <li key={id} className="row">
          <strong>{name}</strong>
          <span className="spacer muted ellipsis">{detail}</span>
          <Button variant="quiet" aria-label={`Revoke ${name}`} onClick={() => revoke(id)}>
            Revoke
          </Button>
        </li>
      ))}
    </ul>
  );
}
