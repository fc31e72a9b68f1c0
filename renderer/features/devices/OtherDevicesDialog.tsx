import { X } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { BROWSER_DEVICE, DESKTOP_PREFIX } from '#shared/devices';
import { PRACTICE_IPHONE } from '#shared/webdriver';
import { call } from '../../api/client';
import { closeDialog, show } from '../../stores/app-store';
import { choose, closeTab, receiveKnown, useDevices } from '../../stores/device-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { Field, Form } from '../../ui/fields';
import { closeAround, CloseFooter, Modal } from '../../ui/Modal';
import { useTask } from '../../ui/task';
import { WebDriverForm } from './WebDriverForm';

export function OtherDevicesDialog(): JSX.Element {
  const added = useDevices((state) => state.known.added);
  const [display, setDisplay] = useState('');
  const task = useTask();
  useEffect(() => void call('connections.known', null).then(receiveKnown, report), []);

  const add = (address: string, from: Element): void =>
    task.start('Opening…', async () => {
      choose(await call('connections.connect', { address }));
      show('device');
      closeAround(from);
      return '';
    });
  const forget = (name: string): void =>
    task.start('Removing…', async () => {
      receiveKnown(await call('connections.forget', { name }));
      closeTab(name);
      return `${name} is removed.`;
    });

  return (
    <Modal title="Add a device" onClose={closeDialog}>
      <section>
        <h3>Browser tab</h3>
        <div className="inline">
          <p className="muted spacer">
            A tab of your Chrome or Chromium, in a temporary profile that is deleted when Tapwarden quits.
          </p>
          <Button
            variant="primary"
            disabled={task.busy}
            onClick={(event) => add(BROWSER_DEVICE, event.currentTarget)}
          >
            Add the browser
          </Button>
        </div>
      </section>
      <section>
        <h3>Practice iPhone</h3>
        <div className="inline">
          <p className="muted spacer">A simulated iPhone with the Shop app, to try iOS with no Mac.</p>
          <Button disabled={task.busy} onClick={(event) => add(PRACTICE_IPHONE, event.currentTarget)}>
            Add the practice iPhone
          </Button>
        </div>
      </section>
      <WebDriverForm />
      <section>
        <h3>Linux desktop</h3>
        <p className="muted">
          An X11 display, controlled by pixels through xdotool, maim and xclip. Use a separate display: on
          your own display, an agent could click Approve itself.
        </p>
        <Form className="inline" onSubmit={(form) => add(DESKTOP_PREFIX + display.trim(), form)}>
          <Field label="Display" required placeholder=":1" value={display} onValue={setDisplay} />
          <Button type="submit" disabled={task.busy}>
            Add the desktop
          </Button>
        </Form>
      </section>
      {added.length > 0 && (
        <ul aria-label="Added devices">
          {added.map((id) => (
            <li key={id} className="row">
              <code className="spacer">{id}</code>
              <IconButton icon={X} label={`Remove ${id}`} onClick={() => forget(id)} />
            </li>
          ))}
        </ul>
      )}
      {task.status}
      <CloseFooter />
    </Modal>
  );
}
