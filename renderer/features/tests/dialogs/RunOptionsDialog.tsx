import { type JSX, useState } from 'react';
import { AskSelect } from '../../../components/goal/AskSelect';
import { conditionsIn, setOptions, useTestRuns, variablesIn } from '../../../stores/test-runs';
import { Field, NumberField } from '../../../ui/fields';
import { FormDialog } from '../../../ui/FormDialog';
import { SuiteOptions } from './SuiteOptions';

export function RunOptionsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const [options, change] = useState(useTestRuns.getState().options);
  const { repeat, ask, variables, hosts, waitSeconds } = options;
  const apply = (): Promise<void> =>
    Promise.resolve().then(() => {
      variablesIn(variables);
      conditionsIn(options.conditions);
      setOptions(options);
    });
  return (
    <FormDialog title="Run options" action="Apply" onSubmit={apply} onClose={onClose}>
      <SuiteOptions options={options} change={(changed) => change((now) => ({ ...now, ...changed }))} />
      <div className="inline">
        <NumberField
          label="Repeat"
          min={1}
          max={1000}
          value={repeat}
          onValue={(times) => change({ ...options, repeat: times ?? 1 })}
        />
        <NumberField
          label="Retries"
          min={0}
          max={10}
          placeholder="0"
          value={options.retries}
          onValue={(retries) => change({ ...options, retries })}
        />
        <NumberField
          label="Step timeout (seconds)"
          min={0}
          max={3600}
          step="any"
          placeholder="17"
          value={waitSeconds}
          onValue={(seconds) => change({ ...options, waitSeconds: seconds })}
        />
      </div>
      <label className="field">
        <span>Variables</span>
        <textarea
          rows={2}
          placeholder="KEY=VALUE"
          value={variables}
          onChange={({ target }) => change({ ...options, variables: target.value })}
        />
      </label>
      <Field
        label="Hosts that scripts may reach"
        value={hosts}
        onChange={({ target }) => change({ ...options, hosts: target.value })}
      />
      <div className="field">
        <span>In goal steps</span>
        <AskSelect ask={ask} onChange={(mode) => change({ ...options, ask: mode })} />
      </div>
    </FormDialog>
  );
}
