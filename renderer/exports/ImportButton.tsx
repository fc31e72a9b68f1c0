import { Import } from 'lucide-react';
import { type JSX, useRef } from 'react';
import { Button } from '../ui/Button';
import { importRuns } from './transfers';

export function ImportButton(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        variant="quiet"
        icon={Import}
        title="Import a run from a zip"
        onClick={() => picker.current?.click()}
      >
        Import
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".zip"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void importRuns([...(currentTarget.files ?? [])]);
          // Else choosing the same file again would be no change.
          currentTarget.value = '';
        }}
      />
    </>
  );
}
