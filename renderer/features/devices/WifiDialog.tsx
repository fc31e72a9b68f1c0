import { X } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { call } from '../../api/client';
import { closeDialog } from '../../stores/app-store';
import { choose, receiveKnown, useDevices } from '../../stores/device-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { Field, Form } from '../../ui/fields';
import { closeAround, CloseFooter, Modal } from '../../ui/Modal';
import { useTask } from '../../ui/task';

export function WifiDialog(): JSX.Element {
  const { remembered, profiles } = useDevices((state) => state.known);
  const saved = [...profiles, ...remembered.map((device) => ({ name: device, device }))];
  const [address, setAddress] = useState('');
  const [pairing, setPairing] = useState({ address: '', code: '' });
  const task = useTask();
  useEffect(() => void call('connections.known', null).then(receiveKnown, report), []);

  const connect = (to: string, from: Element): void =>
    task.start(`Connecting to ${to}…`, async () => {
      const attached = useDevices.getState().list.devices.find(({ id, problem }) => id === to && !problem);
      choose(attached ?? (await call('connections.connect', { address: to })));
      closeAround(from);
      return '';
    });

  return (
    <Modal title="Connect over Wi-Fi" onClose={closeDialog}>
      <Form className="inline" onSubmit={(form) => connect(address, form)}>
        <Field
          label="Address, from Developer options → Wireless debugging"
          required
          placeholder="192.168.1.20:37215"
          value={address}
          onValue={setAddress}
        />
        <Button type="submit" variant="primary" disabled={task.busy}>
          Connect
        </Button>
      </Form>
      {saved.length > 0 && (
        <ul aria-label="Remembered devices">
          {saved.map(({ name, device }, position) => (
            <li key={position} className="row">
              {name !== device && <strong>{name}</strong>}
              <code className="spacer">{device}</code>
              <Button
                variant="quiet"
                disabled={task.busy}
                onClick={(event) => connect(device, event.currentTarget)}
              >
                Connect again
              </Button>
              <IconButton
                icon={X}
                label={`Forget ${name}`}
                onClick={() => void call('connections.forget', { name }).then(receiveKnown, report)}
              />
            </li>
          ))}
        </ul>
      )}
      <section>
        <h3>Pair first, if this phone is new</h3>
        <p className="muted">
          On Android 11 and later, tap “Pair device with pairing code”. It shows an address with another port.
        </p>
        <Form
          className="inline"
          onSubmit={() =>
            task.start('Pairing…', () =>
              call('connections.pair', pairing).then(() => 'Paired. Now connect with the form above.'),
            )
          }
        >
          <Field
            label="Pairing address"
            required
            value={pairing.address}
            onValue={(text) => setPairing({ ...pairing, address: text })}
          />
          <Field
            label="Pairing code"
            required
            inputMode="numeric"
            value={pairing.code}
            onValue={(text) => setPairing({ ...pairing, code: text })}
          />
          <Button type="submit" disabled={task.busy}>
            Pair
          </Button>
        </Form>
      </section>
      {task.status}
      <CloseFooter />
    </Modal>
  );
}
