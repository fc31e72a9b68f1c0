import { ShieldCheck } from 'lucide-react';
import type { JSX } from 'react';
import type { Run } from '#shared/runs/fold';
import { formatCheck } from '#shared/screen/checks';
import { count } from '#shared/text';
import { saveAsTest } from '../../stores/recording-store';
import { Button } from '../../ui/Button';

/** Saves a run as a test, with the checks that the review of its result proposed. */
export function AcceptChecksButton({ run }: { run: Run }): JSX.Element | undefined {
  const proposed = run.timeline.flatMap((entry) => (entry.kind === 'note' && entry.note.proposed) || []);
  if (proposed.length === 0) return undefined;
  return (
    <Button
      icon={ShieldCheck}
      title={`Save as a test, with:\n${proposed.map(({ check }) => formatCheck(check)).join('\n')}`}
      onClick={() => saveAsTest({ runs: [run.start.id], picked: proposed.map(({ index }) => index) })}
    >
      Accept {count(proposed.length, 'check')}
    </Button>
  );
}
