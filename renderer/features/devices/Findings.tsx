import { Check, Info, X } from 'lucide-react';
import type { JSX } from 'react';
import type { Finding } from '#shared/devices';
import { Mark } from '../../ui/messages';

const marks = { ok: [Check, 'good'], note: [Info, 'warn'], failed: [X, 'bad'] } as const;

export function Findings({ label, findings }: { label: string; findings: Finding[] }): JSX.Element {
  return (
    <ul className="diagnosis" aria-label={label}>
      {findings.map(({ check, status, detail, fix }, position) => {
        const [Icon, tone] = marks[status];
        return (
          <li key={position}>
            <Mark icon={Icon} tone={tone} label={status} />
            <strong>{check}</strong>
            <span>
              {detail} <span className="muted">{fix}</span>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
