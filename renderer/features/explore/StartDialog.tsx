import { useState, type JSX } from 'react';
import { deviceLabel, type DeviceInfo } from '#shared/devices';
import { newError } from '#shared/errors';
import { MAX_SEED, MAX_STEPS, parseDuration, type ExploreOptions } from '#shared/explore/exploration';
import { call } from '../../api/client';
import { withScheme } from '../../components/device/address';
import { AppUnderTest } from '../../components/device/AppUnderTest';
import { useChoices } from '../../stores/choices-store';
import { useDevices } from '../../stores/device-store';
import { openExploration, useExploreDraft } from '../../stores/explore-store';
import { useSetup } from '../../stores/setup-store';
import { Browse } from '../../ui/Browse';
import { Checkbox, Field, NumberField } from '../../ui/fields';
import { FormDialog } from '../../ui/FormDialog';

function limitOf(text: string): Pick<ExploreOptions, 'steps' | 'durationMs'> {
  const [steps, durationMs] = [/^\s*\d+\s*$/.test(text) ? Number(text) : 0, parseDuration(text)];
  if (steps >= 1 && steps <= MAX_STEPS) return { steps };
  if (durationMs !== undefined) return { durationMs };
  throw newError.USAGE(
    'The limit is not clear.',
    'Give a number of steps, such as 500, or a time of up to 7 days, such as 8h or 30m.',
  );
}

export function StartDialog({ device, onClose }: { device: DeviceInfo; onClose: () => void }): JSX.Element {
  const { address, limit, setup } = useExploreDraft();
  const hasModel = useSetup((state) => state.setup?.planner.kind === 'model');
  const chosenApp = useChoices(({ apps }) => apps[device.id]);
  const { devices } = useDevices(({ list }) => list);
  const [options, setOptions] = useState<Omit<ExploreOptions, 'app'>>({ devices: [device.id], model: true });
  const change = (changed: Partial<ExploreOptions>): void => setOptions({ ...options, ...changed });
  const isBrowser = device.capabilities.includes('sites');
  const app = isBrowser ? address.trim() && withScheme(address.trim()) : chosenApp;
  const others = devices.filter(
    ({ id, problem, platform }) => id !== device.id && !problem && platform === device.platform,
  );

  const start = async (): Promise<void> =>
    openExploration(
      await call('explorations.start', {
        ...options,
        ...limitOf(limit),
        app: app ?? '',
        setup: setup.trim() || undefined,
      }),
    );

  return (
    <FormDialog
      title={`Explore on ${deviceLabel(device)}`}
      action="Explore"
      disabled={!app}
      onSubmit={start}
      onClose={onClose}
    >
      {isBrowser ? (
        <Field
          label="Address of the site"
          value={address}
          onValue={(text) => useExploreDraft.setState({ address: text })}
        />
      ) : (
        <AppUnderTest device={device} none="Choose an app" />
      )}
      <div className="inline">
        <Field
          label="Limit: steps, or a time such as 8h"
          required
          value={limit}
          onValue={(text) => useExploreDraft.setState({ limit: text })}
        />
        <NumberField
          label="Seed"
          placeholder="Random"
          min={0}
          max={MAX_SEED}
          onValue={(seed) => change({ seed })}
        />
      </div>
      <div className="inline">
        <Field
          label="Setup test"
          placeholder="The file of a test that signs in, if one is needed"
          value={setup}
          onValue={(text) => useExploreDraft.setState({ setup: text })}
        />
        <Browse
          label="Choose the setup test"
          extensions={['yaml', 'yml']}
          onPaths={([file]) => useExploreDraft.setState({ setup: file })}
        />
      </div>
      {!isBrowser && (
        <Checkbox checked={options.eraseData === true} onValue={(eraseData) => change({ eraseData })}>
          Erase the app’s data at each start, so that the tests work on any phone
        </Checkbox>
      )}
      {hasModel && (
        <Checkbox checked={options.model} onValue={(model) => change({ model })}>
          Ask the model when a form accepts no input
        </Checkbox>
      )}
      {others.map(({ id, ...other }) => (
        <Checkbox
          key={id}
          checked={options.devices.includes(id)}
          onValue={(isOn) =>
            change({
              devices: isOn ? [...options.devices, id] : options.devices.filter((each) => each !== id),
            })
          }
        >
          Also use {deviceLabel(other)} <span className="muted">{id}</span>
        </Checkbox>
      ))}
      <p className="muted">
        The explorer types into forms and saves them, so use test data. It skips what your rules call risky,
        such as paying, sending and deleting.
      </p>
    </FormDialog>
  );
}
