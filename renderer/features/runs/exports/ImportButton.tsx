import { Import } from 'lucide-react';
import type { JSX } from 'react';
import { chooseRunsToImport } from '../../../stores/transfer-store';
import { Button } from '../../../ui/Button';

export function ImportButton(): JSX.Element {
  return (
    <Button variant="quiet" icon={Import} title="Import a run from a zip" onClick={chooseRunsToImport}>
      Import
    </Button>
  );
}
