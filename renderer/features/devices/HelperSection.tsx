import { type JSX, useState } from 'react';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import type { Task } from '../../ui/task';

interface Props {
  device: string;
  task: Task;
  /** Checks the device again. */
  onChange: () => Promise<void>;
}

export function HelperSection({ device, task, onChange }: Props): JSX.Element {
  const [isDedicated, setDedicated] = useState<boolean>();
  useLoaded(device, () => call('connections.isDedicated', { device }).then(setDedicated));
  const change = (doing: string, work: () => Promise<string>): void =>
    task.start(doing, async () => {
      const sentence = await work();
      await onChange();
      return sentence;
    });
  const dedicate = async (dedicated: boolean): Promise<string> => {
    await call('connections.dedicate', { device, dedicated });
    setDedicated(dedicated);
    return dedicated
      ? 'This phone is marked as a dedicated test phone.'
      : 'This phone is no longer marked as a dedicated test phone.';
  };
  const install = (): Promise<string> =>
    call('connections.setUpHelper', { device }).then(() => 'The helper is installed.');
  const remove = async (): Promise<string> => {
    const removed = await call('connections.cleanUp', { device });
    return `Removed ${count(removed.length, 'app')} and Tapwarden’s files. The next use installs the helper again, unless it is turned off in Settings.`;
  };
  return (
    <section>
      <h3>Snapshot helper</h3>
      <Checkbox
        checked={isDedicated === true}
        disabled={task.busy || isDedicated === undefined}
        onValue={(checked) => change('Saving…', () => dedicate(checked))}
      >
        This is a dedicated test phone
      </Checkbox>
      <p className="muted">
        Steps are faster on such a phone, because the helper keeps running. While it runs, any app on the
        phone can read the screen and tap through it. Do not mark a phone that contains anything private.
      </p>
      <div className="row">
        <Button disabled={task.busy} onClick={() => change('Installing the helper…', install)}>
          Install the helper
        </Button>
        <Button disabled={task.busy} onClick={() => change('Removing…', remove)}>
          Remove what Tapwarden installed
        </Button>
      </div>
    </section>
  );
}
