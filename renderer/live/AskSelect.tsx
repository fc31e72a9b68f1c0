import type { JSX } from 'react';
import { type Ask, askSchema } from '../../shared/runs/events';

export function AskSelect({
  ask,
  onChange,
}: {
  ask: Ask | undefined;
  onChange: (ask: Ask) => void;
}): JSX.Element {
  return (
    <select
      aria-label="When to ask"
      value={ask}
      onChange={(event) => onChange(askSchema.parse(event.target.value))}
    >
      <option value="every">Ask before every action</option>
      <option value="risky">Ask before risky actions</option>
      <option value="never">Never ask</option>
    </select>
  );
}
