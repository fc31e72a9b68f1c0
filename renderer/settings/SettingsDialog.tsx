import { type JSX, useState } from 'react';
import type { Setup } from '../../shared/contract';
import { explain, TapwardenError } from '../../shared/errors';
import { settingsSchema } from '../../shared/settings';
import { closeDialog } from '../app/app-store';
import { Button } from '../ui/Button';
import { closeAround, Field, Modal } from '../ui/Modal';
import { saveSetup, useSetup } from './setup-store';

const keyPlaces: Record<Setup['key'], string> = {
  none: 'Not needed by most local servers',
  keychain: 'Saved in the system keychain',
  memory: 'Kept until Tapwarden quits',
};
const NO_KEYCHAIN =
  'This system has no keychain to save the key in, so it is kept in memory until Tapwarden quits. To keep it for good, set the model by variables.';

function settingsFrom(
  text: (name: string) => string | undefined,
): ReturnType<typeof settingsSchema.safeParse> {
  const [baseUrl, name, port] = [text('baseUrl'), text('name'), text('port')];
  return settingsSchema.safeParse({
    theme: text('theme'),
    maxSteps: Number(text('maxSteps')),
    reconnectSeconds: Number(text('reconnectSeconds')),
    model: (baseUrl ?? name) ? { baseUrl: baseUrl ?? '', name: name ?? '' } : undefined,
    adb: { path: text('path'), host: text('host'), port: port && Number(port) },
  });
}

export function SettingsDialog(): JSX.Element {
  const setup = useSetup((state) => state.setup);
  const [complaint, setComplaint] = useState<string>();

  async function save(form: HTMLFormElement, forgetsKey = false): Promise<void> {
    const data = new FormData(form);
    const text = (name: string): string | undefined => (data.get(name) as string).trim() || undefined;
    const settings = settingsFrom(text);
    // The browser has checked the numbers and the address, which leaves a model that is half filled in.
    if (!settings.success) return setComplaint('A model needs both an http(s) address and a name.');
    try {
      const saved = await saveSetup(settings.data, forgetsKey ? '' : text('key'));
      setComplaint(undefined);
      // The dialog stays open for as long as it has something new to say about the key.
      if (!forgetsKey && (saved.key !== 'memory' || setup?.key === 'memory')) closeAround(form);
    } catch (error) {
      setComplaint(explain(TapwardenError.from(error)));
    }
  }

  return (
    <Modal title="Settings" onClose={closeDialog}>
      {setup && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            void save(event.currentTarget);
          }}
        >
          <fieldset>
            <legend>Model</legend>
            <p className="muted wide">
              Any OpenAI-compatible endpoint. It is sent your goal and the text on the screen. Leave these
              empty to use the literal planner, which follows plain steps and is not a model.
            </p>
            {setup.modelFromVariables && (
              <p className="notice warn wide">
                Environment variables name {setup.planner.name}, and are used instead of this.
              </p>
            )}
            <Field
              label="Address"
              name="baseUrl"
              type="url"
              placeholder="https://api.openai.com/v1"
              defaultValue={setup.settings.model?.baseUrl}
            />
            <Field
              label="Model name"
              name="name"
              placeholder="gpt-4o"
              defaultValue={setup.settings.model?.name}
            />
            <div className="inline wide">
              <Field label="API key" name="key" type="password" placeholder={keyPlaces[setup.key]} />
              {setup.key !== 'none' && (
                <Button onClick={({ currentTarget: { form } }) => form && void save(form, true)}>
                  Forget key
                </Button>
              )}
            </div>
            {setup.key === 'memory' && (
              <p className="notice warn wide" role="status">
                {NO_KEYCHAIN}
              </p>
            )}
          </fieldset>
          <fieldset>
            <legend>adb</legend>
            <div className="wide">
              <Field
                label="Path of adb"
                name="path"
                placeholder="Found in the Android SDK or on PATH"
                defaultValue={setup.settings.adb.path}
              />
            </div>
            <Field
              label="Server host"
              name="host"
              placeholder="127.0.0.1"
              defaultValue={setup.settings.adb.host}
            />
            <Field
              label="Server port"
              name="port"
              type="number"
              min={1}
              max={65535}
              placeholder="5037"
              defaultValue={setup.settings.adb.port}
            />
          </fieldset>
          <fieldset>
            <legend>General</legend>
            <Field
              label="Step limit of a goal"
              name="maxSteps"
              type="number"
              min={1}
              max={1000}
              required
              defaultValue={setup.settings.maxSteps}
            />
            <Field
              label="Wait for a dropped link (seconds)"
              name="reconnectSeconds"
              type="number"
              min={0}
              max={3600}
              step="any"
              required
              defaultValue={setup.settings.reconnectSeconds}
            />
            <label className="field">
              <span>Theme</span>
              <select name="theme" defaultValue={setup.settings.theme}>
                <option value="system">As the system</option>
                <option value="light">Light</option>
                <option value="dark">Dark</option>
              </select>
            </label>
          </fieldset>
          <footer className="row">
            <p className="spacer complaint" role="alert">
              {complaint}
            </p>
            <Button onClick={(event) => closeAround(event.currentTarget)}>Close</Button>
            <Button type="submit" variant="primary">
              Save
            </Button>
          </footer>
        </form>
      )}
    </Modal>
  );
}
