import { Bug } from 'lucide-react';
import { type JSX, useState } from 'react';
import { linkForRun } from '#shared/bugs';
import type { Run } from '#shared/runs/fold';
import { call } from '../../../api/client';
import { BugLink } from '../../../components/bugs/BugLink';
import { Button } from '../../../ui/Button';
import { useLoaded } from '../../../ui/loaded';
import { FileBugDialog } from './FileBugDialog';

/** The run's own bug, or else the button, with the bug of an earlier run that failed in the same way. */
export function FileBugButton({ id, run }: { id: string; run: Run }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { value: [links = [], annotations] = [] } = useLoaded(`${id} ${String(isOpen)}`, () =>
    Promise.all([call('bugs.links', null), call('runs.annotations', { run: id })]),
  );
  const known = linkForRun(links, run);
  return (
    <>
      {annotations?.bug ? (
        <BugLink url={annotations.bug.url} />
      ) : (
        <>
          {known && <BugLink url={known.url}>Known bug</BugLink>}
          <Button variant="quiet" icon={Bug} disabled={!run.ending} onClick={() => setOpen(true)}>
            File bug
          </Button>
        </>
      )}
      {isOpen && <FileBugDialog run={id} known={known?.url} onClose={() => setOpen(false)} />}
    </>
  );
}
