import { X } from 'lucide-react';
import type { JSX } from 'react';
import { type Check, checkSchema } from '#shared/screen/checks';
import { IconButton } from '../../ui/Button';
import { Select } from '../../ui/fields';

interface ChecksEditorProps {
  checks: Check[];
  onChange: (checks: Check[]) => void;
}

export function ChecksEditor({ checks, onChange }: ChecksEditorProps): JSX.Element {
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
          <Select
            aria-label="Its state"
            value={check.is}
            onValue={(is) => onChange(checks.with(position, { ...check, is }))}
            options={checkSchema.shape.is.options}
            titleOf={(state) => `is ${state}`}
          />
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
