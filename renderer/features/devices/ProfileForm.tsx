import { type JSX, useState } from 'react';
import type { RootMode } from '#shared/devices';
import { call } from '../../api/client';
import { receiveKnown, useDevices } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import { Choice, Field, Form } from '../../ui/fields';
import type { Task } from '../../ui/task';

export function ProfileForm({ device, task }: { device: string; task: Task }): JSX.Element {
  const saved = useDevices(({ known }) => known.profiles.findLast((profile) => profile.device === device));
  const [name, setName] = useState(saved?.name ?? '');
  const [mode, setMode] = useState<RootMode | ''>(saved?.rootMode ?? '');
  const save = async (): Promise<string> => {
    if (saved) await call('connections.forget', { name: saved.name });
    receiveKnown(await call('connections.saveProfile', { name, device, rootMode: mode || undefined }));
    return `Saved. On the command line it is -p ${name.trim()}.`;
  };
  return (
    <Form className="inline" onSubmit={() => task.start('Saving…', save)}>
      <Field label="Profile name" required pattern=".*\S.*" maxLength={100} value={name} onValue={setName} />
      <Choice
        label="Root"
        value={mode}
        onValue={setMode}
        options={{
          '': 'Only when input is refused',
          auto: 'When any command is refused',
          required: 'Always',
          never: 'Never',
        }}
      />
      <Button type="submit" disabled={task.busy}>
        Save the profile
      </Button>
    </Form>
  );
}
