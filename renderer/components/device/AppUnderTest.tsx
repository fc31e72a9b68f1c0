import { PackagePlus } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { DeviceInfo } from '#shared/devices';
import { call } from '../../api/client';
import { chooseApp, useChoices } from '../../stores/choices-store';
import { installDropped } from '../../stores/manual-input';
import { Button } from '../../ui/Button';
import { Choice } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { pickFiles } from '../../ui/pick-files';
import { useTask } from '../../ui/task';
import './device.css';

/** Chooses among the device's apps, or installs a build. `none` is the title of choosing no app. */
export function AppUnderTest({
  device: { id, problem, platform },
  none,
}: {
  device: DeviceInfo;
  none: string;
}): JSX.Element {
  const app = useChoices(({ apps }) => apps[id]) ?? '';
  const [apps, setApps] = useState<string[]>([]);
  const task = useTask();
  const list = async (): Promise<string[]> => {
    const found = (await call('devices.apps', { device: id })).sort();
    setApps(found);
    return found;
  };
  // What keeps the apps from being listed also keeps the screen from being read, and is shown there.
  useLoaded(problem ? undefined : id, list);
  const install = ([apk]: File[]): void =>
    task.start('Installing…', async () => {
      const before = await list();
      if (apk) await installDropped(id, apk);
      const added = (await list()).find((each) => !before.includes(each));
      if (added !== undefined) chooseApp(id, added);
      return `Installed ${added ?? apk?.name ?? ''}.`;
    });
  return (
    <>
      <div className="app-under-test row">
        <Choice
          label="App under test"
          value={app}
          options={[...new Set(['', app, ...apps])].sort()}
          titleOf={(each) => each || none}
          onFocus={() => void list().catch(() => undefined)}
          onValue={(chosen) => chooseApp(id, chosen || undefined)}
        />
        <Button
          icon={PackagePlus}
          disabled={!!problem || task.busy}
          onClick={() => pickFiles({ accept: platform === 'ios' ? '.ipa' : '.apk' }, install)}
        >
          Install a build…
        </Button>
      </div>
      {task.status}
    </>
  );
}
