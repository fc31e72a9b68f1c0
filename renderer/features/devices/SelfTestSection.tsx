import { type JSX, useState } from 'react';
import { formatSelfTest, type SelfTestReport, selfTestSummary } from '#shared/self-test';
import { call } from '../../api/client';
import { refresh } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import type { Task } from '../../ui/task';
import { Findings } from './Findings';

export function SelfTestSection({ device, task }: { device: string; task: Task }): JSX.Element {
  const [saved, setSaved] = useState<{ report: SelfTestReport; file: string }>();
  const run = async (): Promise<string> => {
    setSaved(undefined);
    const result = await call('connections.selfTest', { device });
    setSaved(result);
    await refresh(device);
    return selfTestSummary(result.report);
  };
  return (
    <section>
      <h3>Self-test</h3>
      <p className="muted">
        Opens the search page of the phone’s Settings for about a minute, and tries every way to read, tap,
        type and record there. Its report contains no personal data, so you can attach it to a bug report.
      </p>
      <div className="row">
        <Button disabled={task.busy} onClick={() => task.start('Testing the phone. Do not touch it…', run)}>
          Run the self-test
        </Button>
      </div>
      {saved && (
        <>
          <Findings label="Self-test results" findings={saved.report.results.map(formatSelfTest)} />
          <p className="report-path">
            The report is in <code>{saved.file}</code>
          </p>
        </>
      )}
    </section>
  );
}
