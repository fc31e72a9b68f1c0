import { type JSX, useState } from 'react';
import { type ActionName, definitionOf } from '#shared/actions/catalogue';
import { parseDeviceAction } from '#shared/actions/parse';
import { commandActionsFor, descriptionFor } from '#shared/actions/support';
import type { DeviceInfo } from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import { call } from '../../api/client';
import { actionTitle } from '../../components/actions/action-title';
import { ActionFields } from '../../components/actions/ActionFields';
import { closeDialog } from '../../stores/app-store';
import { useViewState } from '../../stores/device-store';
import type { Values } from '../../stores/edit-store';
import { perform } from '../../stores/manual-input';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { Form } from '../../ui/fields';
import { useListSelection } from '../../ui/keys';
import { CloseButton, Modal } from '../../ui/Modal';
import { useTask } from '../../ui/task';

/** Names that start with the words come first, then the rest that mention them. */
function matching(search: string, commandActions: ActionName[]): ActionName[] {
  const wanted = search.trim().toLowerCase();
  const starts = commandActions.filter((name) => actionTitle(name).toLowerCase().startsWith(wanted));
  const mentions = commandActions.filter((name) =>
    `${actionTitle(name)} ${definitionOf(name).description}`.toLowerCase().includes(wanted),
  );
  return [...new Set([...starts, ...mentions])];
}

export function ActionDialog({ device, first }: { device: DeviceInfo; first?: string }): JSX.Element {
  const { frame, acting, progress } = useViewState(device.id);
  const commandActions = commandActionsFor(device.capabilities);
  const [search, setSearch] = useState('');
  const [position, setPosition] = useState(() =>
    Math.max(
      0,
      commandActions.findIndex((name) => name === first),
    ),
  );
  const [drafts, setDrafts] = useState<Partial<Record<ActionName, Values>>>({});
  const [output, setOutput] = useState<string>();
  const task = useTask();
  const names = matching(search, commandActions);
  const action = names[position];
  const { listProps, itemProps } = useListSelection(names.length, position, setPosition);

  const run = async (name: ActionName): Promise<string> => {
    setOutput(undefined);
    const parsed = parseDeviceAction({ ...drafts[name], action: name });
    if (!frame) throw newError.USAGE('The device has not been read yet.', 'Try again once its screen shows.');
    const result = await perform(frame, parsed);
    setOutput(result.output);
    if (result.problem) throw TapwardenError.fromProblem(result.problem);
    return result.output ? result.words : `${result.words}: ${result.message}`;
  };

  return (
    <Modal title={`Act on ${device.name}`} onClose={closeDialog}>
      <Form
        onSubmit={() => {
          if (action && !acting) task.start('Acting on the device…', () => run(action));
        }}
      >
        <div className="action-picker">
          <div>
            <input
              aria-label="Find an action"
              placeholder="Find an action"
              value={search}
              onChange={(event) => {
                setSearch(event.target.value);
                setPosition(0);
              }}
              onKeyDown={(event) => event.key.startsWith('Arrow') && listProps.onKeyDown(event)}
            />
            <ul className="scrolls" role="listbox" aria-label="Actions" {...listProps}>
              {names.map((name, at) => (
                <li key={name} role="option" {...itemProps(at)}>
                  {actionTitle(name)}
                </li>
              ))}
            </ul>
          </div>
          <section className="scrolls">
            <h3>{action ? actionTitle(action) : 'No action matches'}</h3>
            {action && (
              <>
                <p className="muted">{descriptionFor(action, device.capabilities)}.</p>
                <ActionFields
                  action={action}
                  capabilities={device.capabilities}
                  values={drafts[action] ?? {}}
                  onChange={(values) => setDrafts({ ...drafts, [action]: values })}
                />
              </>
            )}
          </section>
        </div>
        {task.status}
        {output && (
          <pre className="output" tabIndex={0} aria-label="Output">
            {output}
          </pre>
        )}
        <footer className="row">
          <span className="spacer muted">{progress}</span>
          <CloseButton />
          {acting ? (
            <Button
              key="stop"
              variant="danger"
              onClick={() => void call('devices.cancel', { device: device.id }).catch(report)}
            >
              Stop
            </Button>
          ) : (
            <Button type="submit" variant="primary" disabled={!action}>
              Run action
            </Button>
          )}
        </footer>
      </Form>
    </Modal>
  );
}
