import { Wrench } from 'lucide-react';
import type { JSX } from 'react';
import { diffOf, type Repair } from '#shared/flows/reports';
import { acceptRepair } from '../../stores/tests-store';
import { Button } from '../../ui/Button';
import { useTask } from '../../ui/task';
import './tests.css';

export function RepairCard({ run, repair }: { run: string; repair: Repair }): JSX.Element {
  const task = useTask();
  const accept = (): void =>
    task.start('Editing…', () => acceptRepair(run).then(() => 'Accepted. Run the test again.'));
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
      {task.status ?? (
        <Button variant="primary" onClick={accept}>
          Accept
        </Button>
      )}
    </section>
  );
}
