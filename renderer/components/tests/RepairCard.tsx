import { Wrench } from 'lucide-react';
import type { JSX } from 'react';
import { revisionOf } from '#shared/flows/line-statuses';
import { diffOf, type Repair } from '#shared/flows/reports';
import { call } from '../../api/client';
import { acceptRepair } from '../../stores/test-runs';
import { useTests } from '../../stores/tests-store';
import { Button } from '../../ui/Button';
import { useLoaded } from '../../ui/loaded';
import { useTask } from '../../ui/task';
import './tests.css';

export function RepairCard({ run, repair }: { run: string; repair: Repair }): JSX.Element {
  const task = useTask();
  const saved = useTests(({ buffers }) => buffers[repair.file]?.saved);
  const { value: state } = useLoaded(`${run} ${String(task.busy)} ${revisionOf(saved ?? '')}`, () =>
    call('flows.repairState', { run }),
  );
  const accept = (): void => task.start('Editing…', () => acceptRepair(run, repair.file).then(() => ''));
  return (
    <section className="repair" aria-label="Proposed repair">
      <h3 className="row">
        <Wrench /> Proposed repair, line {repair.line}
      </h3>
      <p className="muted">{repair.reason}</p>
      <pre>
        {diffOf(repair).map((line, position) => (
          <span key={position} className={{ '-': 'bad', '+': 'good' }[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </pre>
      {task.status}
      {state === 'proposed' && (
        <Button variant="primary" disabled={task.busy} onClick={accept}>
          Accept
        </Button>
      )}
      {state === 'accepted' && (
        <p className="notice good" role="status">
          This repair was accepted. The next run uses it.
        </p>
      )}
      {state === 'outdated' && (
        <p className="notice neutral">The test has changed since, so this repair no longer applies.</p>
      )}
    </section>
  );
}
