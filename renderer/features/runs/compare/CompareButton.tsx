import { GitCompareArrows } from 'lucide-react';
import { type JSX, useState } from 'react';
import { Button } from '../../../ui/Button';
import { CompareDialog } from './CompareDialog';

export function CompareButton({ id }: { id: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="quiet" icon={GitCompareArrows} onClick={() => setOpen(true)}>
        Compare
      </Button>
      {open && <CompareDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}
