import { type JSX, useState } from 'react';
import type { DeviceInfo, Finding } from '#shared/devices';
import { call } from '../../api/client';
import { closeDialog } from '../../stores/app-store';
import { refresh } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading } from '../../ui/messages';
import { CloseButton, Modal } from '../../ui/Modal';
import { useTask } from '../../ui/task';
import { Findings } from './Findings';
import { HelperSection } from './HelperSection';
import { ProfileForm } from './ProfileForm';
import { SelfTestSection } from './SelfTestSection';
import './connection.css';

export function DoctorDialog({ device }: { device: DeviceInfo }): JSX.Element {
  const { id } = device;
  const [findings, setFindings] = useState<Finding[]>();
  const [apk, setApk] = useState('');
  const task = useTask();
  const examine = (): Promise<void> => call('connections.diagnose', { device: id }).then(setFindings);
  const { problem } = useLoaded(id, examine);

  const setUp = async (): Promise<string> => {
    await call('connections.setUpPortal', { device: id, apk: apk.trim() || undefined });
    await Promise.all([examine(), refresh(id)]);
    return 'The Portal is on.';
  };

  return (
    <Modal title={`Check ${device.name}`} onClose={closeDialog}>
      {findings ? (
        <Findings label="Findings" findings={findings} />
      ) : problem ? (
        <Failure problem={problem} />
      ) : (
        <Loading>Checking…</Loading>
      )}
      {device.platform === 'android' && !device.problem && (
        <>
          <SelfTestSection device={id} task={task} />
          <HelperSection device={id} task={task} onChange={examine} />
        </>
      )}
      {device.platform === 'android' && (
        <section>
          <h3>Portal</h3>
          <p className="muted">
            An optional app by Droidrun. It reads the screen and types any text where the snapshot helper
            cannot. This button installs it from GitHub or from your file, and turns on its accessibility
            service, which can read the whole screen.
          </p>
          <div className="inline">
            <Field label="Path of an APK (optional)" value={apk} onValue={setApk} />
            <Button
              disabled={task.busy || device.problem !== undefined}
              onClick={() => task.start('Setting up the Portal…', setUp)}
            >
              Set up the Portal
            </Button>
          </div>
        </section>
      )}
      <section>
        <h3>Profile</h3>
        <ProfileForm device={id} task={task} />
      </section>
      <footer className="row">
        <div className="spacer">{task.status}</div>
        <Button disabled={task.busy} onClick={() => task.start('Checking…', () => examine().then(() => ''))}>
          Check again
        </Button>
        <CloseButton />
      </footer>
    </Modal>
  );
}
