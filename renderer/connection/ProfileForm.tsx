import { type JSX, useState } from 'react';
import { rootModeSchema } from '../../shared/devices';
import { call } from '../api/client';
import { receiveKnown, useDevices } from '../devices/device-store';
import { Button } from '../ui/Button';
import { Field } from '../ui/Modal';
import type { Task } from './task';

export function ProfileForm({ device, task }: { device: string; task: Task }): JSX.Element {
  const saved = useDevices(({ known }) => known.profiles.findLast((profile) => profile.device === device));
  const [name, setName] = useState(saved?.name ?? '');
  const [mode, setMode] = useState<string>(saved?.rootMode ?? '');
  const save = async (): Promise<string> => {
    if (saved) await call('connections.forget', { name: saved.name });
    receiveKnown(
      await call('connections.saveProfile', { name, device, rootMode: rootModeSchema.safeParse(mode).data }),
    );
    return `Saved. On the command line it is -p ${name.trim()}.`;
  };
  return (
    <form
      className="inline"
      onSubmit={(event) => {
        event.preventDefault();
        task.start('Saving…', save);
      }}
    >
      <Field
        label="Profile name"
        required
        pattern=".*\S.*"
        maxLength={100}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <label className="field">
        <span>Root</span>
        <select value={mode} onChange={(event) => setMode(event.target.value)}>
          <option value="">Only for refused input</option>
          <option value="auto">After any refusal</option>
          <option value="required">Always</option>
          <option value="never">Never</option>
        </select>
      </label>
      <Button type="submit" disabled={task.busy}>
        Save the profile
      </Button>
    </form>
  );
}
