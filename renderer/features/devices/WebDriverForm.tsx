import { type JSX, useState } from 'react';
import { webDriverPresets } from '#shared/webdriver';
import { call } from '../../api/client';
import { show } from '../../stores/app-store';
import { choose } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import { Choice, Field, Form } from '../../ui/fields';
import { closeAround } from '../../ui/Modal';
import { useTask } from '../../ui/task';

type Preset = keyof typeof webDriverPresets;

const textsOf = (preset: Preset): { address: string; caps: string } => ({
  address: webDriverPresets[preset].address,
  caps: JSON.stringify(webDriverPresets[preset].caps, null, 2),
});

export function WebDriverForm(): JSX.Element {
  const [preset, setPreset] = useState<Preset>('Local Appium');
  const [request, setRequest] = useState({ name: '', user: '', key: '', ...textsOf(preset) });
  const task = useTask();
  const field = (name: keyof typeof request): { value: string; onValue: (value: string) => void } => ({
    value: request[name],
    onValue: (value) => setRequest((earlier) => ({ ...earlier, [name]: value })),
  });
  const save = (form: Element): void =>
    task.start('Asking the server…', async () => {
      choose(await call('connections.saveWebDriver', request));
      show('device');
      closeAround(form);
      return '';
    });

  return (
    <section>
      <h3>iPhone, Mac, grid or cloud</h3>
      <p className="muted">
        Through a WebDriver server. Saving opens no session. The key goes to the keychain, and may be{' '}
        <code>{'${secret.NAME}'}</code>.
      </p>
      <Form className="webdriver-form" onSubmit={save}>
        <div className="inline">
          <Choice
            label="Preset"
            value={preset}
            options={Object.keys(webDriverPresets) as Preset[]}
            titleOf={(each) => each}
            onValue={(chosen) => {
              setPreset(chosen);
              // A key that was typed for one service must not go to another.
              setRequest({ name: request.name, user: '', key: '', ...textsOf(chosen) });
            }}
          />
          <Field label="Device name" required maxLength={100} {...field('name')} />
        </div>
        <Field label="Server address" required maxLength={2000} {...field('address')} />
        <div className="inline">
          <Field label="User name (optional)" maxLength={300} autoComplete="off" {...field('user')} />
          <Field
            label="Access key (optional)"
            type="password"
            maxLength={2000}
            autoComplete="off"
            {...field('key')}
          />
        </div>
        <label className="field">
          <span>Capabilities</span>
          <textarea
            rows={5}
            spellCheck={false}
            value={request.caps}
            onChange={({ target }) => field('caps').onValue(target.value)}
          />
        </label>
        <Button type="submit" variant="primary" disabled={task.busy}>
          Save the device
        </Button>
      </Form>
      {task.status}
    </section>
  );
}
