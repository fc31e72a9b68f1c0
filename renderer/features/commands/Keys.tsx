import type { JSX } from 'react';
import { capsOf } from '../../ui/key-names';
import './commands.css';

export function Keys({ shortcut }: { shortcut: string }): JSX.Element {
  return (
    <span className="keys">
      {capsOf(shortcut).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
