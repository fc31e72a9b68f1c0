import { X } from 'lucide-react';
import type { JSX } from 'react';
import { type Check, checkSchema } from '#shared/screen/checks';
import { IconButton } from '../../ui/Button';

export function ChecksEditor({
  checks,
  onChange,
}: {
  checks: Check[];
  onChange: (checks: Check[]) => void;
}): JSX.Element {
  return (
    <>
      {checks.map((check, position) => (
        <div key={position} className="row check" role="group" aria-label={`Check ${position + 1}`}>
          <input
            autoFocus={check.text === ''}
            aria-label="What to check"
            placeholder={check.is === 'in front' ? 'Package or app name' : 'Text on the final screen'}
            maxLength={1000}
            value={check.text}
            onChange={({ target }) => onChange(checks.with(position, { ...check, text: target.value }))}
          />
          <select
            aria-label="Its state"
            value={check.is}
            onChange={({ target }) =>
              onChange(checks.with(position, checkSchema.parse({ ...check, is: target.value })))
            }
          >
            {checkSchema.shape.is.options.map((state) => (
              <option key={state} value={state}>
                is {state}
              </option>
            ))}
          </select>
          <IconButton
            icon={X}
            label="Remove the check"
            onClick={() => onChange(checks.toSpliced(position, 1))}
          />
        </div>
      ))}
    </>
  );
}
