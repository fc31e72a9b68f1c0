import { Check } from 'lucide-react';
import type { JSX, ReactNode } from 'react';

interface ItemProps {
  title: string;
  isMet: boolean;
  isOptional?: boolean;
  children: ReactNode;
}

export function Item({ title, isMet, isOptional, children }: ItemProps): JSX.Element {
  return (
    <li aria-label={title}>
      <div className="row">
        <span className={isMet ? 'mark good' : 'mark unmet'} role="img" aria-label={isMet ? 'Done' : 'To do'}>
          {isMet && <Check />}
        </span>
        <h3>{title}</h3>
        {isOptional && !isMet && <span className="badge neutral">Optional</span>}
      </div>
      <div className="advice" aria-live="polite">
        {children}
      </div>
    </li>
  );
}
