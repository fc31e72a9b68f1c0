import type { JSX } from 'react';
import './commands.css';
import { capsOf } from './key-names';

export function Keys({ shortcut }: { shortcut: string }): JSX.Element {
  return (
    <span className="keys">
      {capsOf(shortcut).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
