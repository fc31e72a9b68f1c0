import { Import } from 'lucide-react';
import type { JSX } from 'react';
import { Button } from '../ui/Button';
import { chooseRunsToImport } from './transfers';

export function ImportButton(): JSX.Element {
  return (
    <Button variant="quiet" icon={Import} title="Import a run from a zip" onClick={chooseRunsToImport}>
      Import
    </Button>
  );
}
