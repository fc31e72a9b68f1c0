import type { JSX } from 'react';
import type { Ask } from '#shared/runs/events';
import { Select } from '../../ui/fields';

interface AskSelectProps {
  ask: Ask | undefined;
  onChange: (ask: Ask) => void;
}

export function AskSelect({ ask, onChange }: AskSelectProps): JSX.Element {
  return (
    <Select
      aria-label="When to ask"
      value={ask}
      // A letter would choose the mode that begins with it, when a shortcut was meant.
      data-no-typeahead
      onKeyDown={(event) =>
        /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && event.preventDefault()
      }
      onValue={onChange}
      options={{ every: 'Ask before every action', risky: 'Ask before risky actions', never: 'Never ask' }}
    />
  );
}
