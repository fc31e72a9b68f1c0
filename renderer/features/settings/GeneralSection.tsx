import type { JSX } from 'react';
import { Checkbox, Choice, Field, NumberField } from '../../ui/fields';
import { themeNames } from '../../ui/setting-names';
import type { Draft, SectionProps } from './draft';

export function GeneralSection({ draft, change }: SectionProps): JSX.Element {
  const { adb } = draft;
  const changeAdb = (part: Draft['adb']): void => change({ adb: { ...adb, ...part } });
  return (
    <div className="settings-grid">
      <h3 className="whole">Limits of one run</h3>
      <NumberField
        label="Steps"
        min={1}
        max={1000}
        placeholder="30"
        value={draft.maxSteps}
        onValue={(maxSteps) => change({ maxSteps })}
      />
      <NumberField
        label="Cost, in dollars"
        min={0}
        step="any"
        placeholder="No limit"
        value={draft.maxCost}
        onValue={(maxCost) => change({ maxCost })}
      />
      <NumberField
        label="Tokens"
        min={1}
        placeholder="No limit"
        value={draft.maxTokens}
        onValue={(maxTokens) => change({ maxTokens })}
      />
      <h3 className="whole">adb</h3>
      <div className="whole">
        <Field
          label="Path of adb"
          placeholder="Found in the Android SDK or on PATH"
          defaultValue={adb.path}
          onValue={(text) => changeAdb({ path: text.trim() || undefined })}
        />
      </div>
      <Field
        label="Server host"
        placeholder="127.0.0.1"
        defaultValue={adb.host}
        onValue={(text) => changeAdb({ host: text.trim() || undefined })}
      />
      <NumberField
        label="Server port"
        min={1}
        max={65535}
        placeholder="5037"
        value={adb.port}
        onValue={(port) => changeAdb({ port })}
      />
      <NumberField
        label="Reconnect timeout (seconds)"
        min={0}
        max={3600}
        step="any"
        placeholder="30"
        value={draft.reconnectSeconds}
        onValue={(reconnectSeconds) => change({ reconnectSeconds })}
      />
      <h3 className="whole">Android</h3>
      <Checkbox
        className="whole"
        checked={draft.androidHelper !== false}
        onValue={(androidHelper) => change({ androidHelper })}
      >
        Install the snapshot helper on phones, and read the screen with it
      </Checkbox>
      <h3 className="whole">Window</h3>
      <Choice label="Theme" value={draft.theme} onValue={(theme) => change({ theme })} options={themeNames} />
    </div>
  );
}
