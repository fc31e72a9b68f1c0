import { type JSX, useState } from 'react';
import type { DeviceInfo } from '#shared/devices';
import { flowText } from '#shared/flows/yaml-writer';
import { asLiteral } from '#shared/selectors/literals';
import { withScheme } from '../../../components/device/address';
import { AppUnderTest } from '../../../components/device/AppUnderTest';
import { useChoices } from '../../../stores/choices-store';
import { useViewState } from '../../../stores/device-store';
import { startRecording } from '../../../stores/recording-store';
import { createTest } from '../../../stores/test-files';
import { runTests } from '../../../stores/test-runs';
import { editableSteps, useTests } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { Checkbox, Field } from '../../../ui/fields';
import { FormDialog, textIn } from '../../../ui/FormDialog';

interface NewTestDialogProps {
  folder: string;
  device: DeviceInfo;
  onClose: () => void;
}

/** Creates a test that starts its app, and starts that app, so that the next step can be chosen on its first page. */
export function NewTestDialog({ folder, device, onClose }: NewTestDialogProps): JSX.Element {
  const [records, setRecords] = useState(false);
  const [fresh, setFresh] = useState(false);
  const hasApps = device.capabilities.includes('apps');
  const app = useChoices(({ apps }) => (hasApps ? apps[device.id] : undefined));
  const { url } = useViewState(device.id).frame?.screen ?? {};

  const create = async (fields: FormData): Promise<void> => {
    const [name, address] = [textIn(fields, 'name').trim(), textIn(fields, 'address').trim()];
    const header = { ...(address ? { url: asLiteral(withScheme(address)) } : { appId: app }), name };
    const starts = address !== '' || app !== undefined;
    const start = { command: 'launchApp', value: fresh ? { clearState: true } : undefined };
    const file = await createTest(name, flowText(header, starts ? [start] : []), folder);
    useTests.setState({ editor: 'steps' });
    if (device.problem) return;
    if (records) await startRecording(device.id, file);
    const line = (await editableSteps(file)).outline.steps[0]?.line;
    if (line !== undefined) runTests(device.id, { path: file, part: { kind: 'to', line } }).catch(report);
  };

  return (
    <FormDialog title="New test" action="Create" onSubmit={create} onClose={onClose}>
      <Field
        label="Name"
        name="name"
        required
        pattern=".*\S.*"
        maxLength={200}
        placeholder="Such as: Sign in with a wrong password"
      />
      {hasApps && <AppUnderTest device={device} none="None" />}
      {url !== undefined && (
        <Field label="Address of the site" name="address" defaultValue={url === 'about:blank' ? '' : url} />
      )}
      {(app ?? url) !== undefined && (
        <Checkbox checked={fresh} onValue={setFresh}>
          Begin by erasing the {hasApps ? 'app' : 'site'}’s data, now and at every run
        </Checkbox>
      )}
      <Checkbox checked={records} disabled={!!device.problem} onValue={setRecords}>
        Start recording
      </Checkbox>
    </FormDialog>
  );
}
