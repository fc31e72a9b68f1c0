import type { JSX } from 'react';
import { deviceLabel } from '#shared/devices';
import { MAX_SESSIONS } from '#shared/webdriver';
import { useDevices } from '../../../stores/device-store';
import type { RunOptions } from '../../../stores/test-runs';
import { Browse } from '../../../ui/Browse';
import { Checkbox, Field, NumberField } from '../../../ui/fields';

interface SuiteOptionsProps {
  options: RunOptions;
  change: (change: Partial<RunOptions>) => void;
}

/** The build, the data, the conditions and the devices of a suite run. */
export function SuiteOptions({ options, change }: SuiteOptionsProps): JSX.Element {
  const {
    install = '',
    build = '',
    data = '',
    encoding = '',
    conditions = '',
    otherDevices = [],
    eachDevice = false,
  } = options;
  const { list, chosen } = useDevices();
  const others = list.devices.filter(
    ({ id, problem }) => id !== chosen?.id && (!problem || otherDevices.includes(id)),
  );
  return (
    <div className="run-options">
      <div className="inline">
        <label className="field">
          <span>Install first</span>
          <textarea
            rows={install.split('\n').length}
            placeholder="An APK, a folder of split APKs, or an IPA"
            value={install}
            onChange={({ target }) => change({ install: target.value })}
          />
        </label>
        <Browse
          label="Choose the build"
          extensions={['apk', 'ipa']}
          onPaths={(paths) => change({ install: paths.join('\n') })}
        />
        <Field
          label="Build name"
          placeholder="Its version"
          maxLength={200}
          value={build}
          onValue={(name) => change({ build: name })}
        />
      </div>
      <div className="inline">
        <Field
          label="Data file"
          placeholder="A CSV or XLSX, with a run for each row"
          value={data}
          onValue={(file) => change({ data: file })}
        />
        <Browse
          label="Choose the data file"
          extensions={['csv', 'tsv', 'xlsx']}
          onPaths={([file]) => change({ data: file })}
        />
        <Field
          label="Encoding"
          placeholder="UTF-8"
          maxLength={40}
          value={encoding}
          onValue={(name) => change({ encoding: name })}
        />
      </div>
      <Field
        label="Conditions"
        placeholder="default, dark, font=1.3, language=de, landscape, offline"
        value={conditions}
        onValue={(text) => change({ conditions: text })}
      />
      {chosen?.onDemand && (
        <NumberField
          label="Sessions at once"
          min={1}
          max={MAX_SESSIONS}
          value={options.sessions ?? 1}
          onValue={(sessions) => change({ sessions })}
        />
      )}
      {others.length > 0 && (
        <div className="field" role="group" aria-label="Other devices">
          <span>Also run on</span>
          {others.map((device) => (
            <Checkbox
              key={device.id}
              checked={otherDevices.includes(device.id)}
              onValue={(isOn) =>
                change({
                  otherDevices: isOn
                    ? [...otherDevices, device.id]
                    : otherDevices.filter((id) => id !== device.id),
                })
              }
            >
              {deviceLabel(device)} <span className="muted">{device.id}</span>
            </Checkbox>
          ))}
          {otherDevices.length > 0 && (
            <Checkbox checked={eachDevice} onValue={(isOn) => change({ eachDevice: isOn })}>
              Run each test on every device. Otherwise the tests are shared out.
            </Checkbox>
          )}
        </div>
      )}
    </div>
  );
}
