import type { JSX } from 'react';
import { saveAsTest } from '../tests/tests-store';
import { Button } from '../ui/Button';

export function ExportMenu({ id }: { id: string }): JSX.Element {
  return (
    <Button variant="quiet" onClick={() => saveAsTest(id)}>
      Save as test
    </Button>
  );
}
