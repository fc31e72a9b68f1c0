import type { JSX } from 'react';
import { type Ask, askSchema } from '#shared/runs/events';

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
      // A letter would choose the mode that begins with it, when a shortcut was meant.
      data-no-typeahead
      onKeyDown={(event) =>
        /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && event.preventDefault()
      }
      onChange={(event) => onChange(askSchema.parse(event.target.value))}
    >
      <option value="every">Ask before every action</option>
      <option value="risky">Ask before risky actions</option>
      <option value="never">Never ask</option>
    </select>
  );
}
