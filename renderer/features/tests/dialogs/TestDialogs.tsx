import { type JSX, useState } from 'react';
import type { DeviceInfo } from '#shared/devices';
import { newError } from '#shared/errors';
import type { OutlineStep } from '#shared/flows/outline';
import { setTextOfStep, textOfStep } from '#shared/flows/step-edits';
import type { FolderEntry } from '#shared/methods/flows';
import { quoted } from '#shared/text';
import {
  createFolder,
  duplicateTest,
  extractSubflow,
  moveEntry,
  renameEntry,
} from '../../../stores/test-files';
import { edit, editableSteps, useTests } from '../../../stores/tests-store';
import { Choice, Field } from '../../../ui/fields';
import { FormDialog, textIn } from '../../../ui/FormDialog';
import { parentOf } from '../tree/rows';
import { NewTestDialog } from './NewTestDialog';
import { RunOptionsDialog } from './RunOptionsDialog';

export type TestDialog =
  | { kind: 'test' | 'folder'; folder: string }
  | { kind: 'rename' | 'duplicate' | 'move'; entry: FolderEntry }
  | { kind: 'extract'; file: string; first: OutlineStep; last: OutlineStep }
  | { kind: 'text'; file: string; step: OutlineStep }
  | { kind: 'options' };

interface TestDialogsProps {
  dialog: TestDialog;
  device: DeviceInfo;
  onClose: () => void;
}

export function TestDialogs({ dialog, device, onClose }: TestDialogsProps): JSX.Element {
  const askForName = (
    title: string,
    action: string,
    name: string,
    take: (name: string) => Promise<unknown>,
  ): JSX.Element => (
    <FormDialog
      title={title}
      action={action}
      onClose={onClose}
      onSubmit={(fields) => take(textIn(fields, 'name').trim())}
    >
      <Field
        label="Name"
        name="name"
        required
        pattern=".*\S.*"
        maxLength={200}
        defaultValue={name}
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>
  );
  switch (dialog.kind) {
    case 'test':
      return <NewTestDialog folder={dialog.folder} device={device} onClose={onClose} />;
    case 'folder':
      return askForName('New folder', 'Create', '', (name) => createFolder(dialog.folder, name));
    case 'rename':
      return askForName(`Rename the ${dialog.entry.kind}`, 'Rename', dialog.entry.name, (name) =>
        renameEntry(dialog.entry.path, name),
      );
    case 'duplicate':
      return askForName('Duplicate the test', 'Duplicate', `${dialog.entry.name} copy`, (name) =>
        duplicateTest(dialog.entry.path, name),
      );
    case 'extract':
      return askForName('Extract into a sub-flow', 'Extract', '', (name) =>
        extractSubflow(dialog.file, dialog.first, dialog.last, name),
      );
    case 'move':
      return <MoveDialog entry={dialog.entry} onClose={onClose} />;
    case 'text': {
      const change = async (fields: FormData): Promise<void> =>
        edit(
          dialog.file,
          setTextOfStep((await editableSteps(dialog.file)).text, dialog.step, textIn(fields, 'text')),
        );
      return (
        <FormDialog title="Change the step’s text" action="Change" onClose={onClose} onSubmit={change}>
          <Field
            label="Text"
            name="text"
            required
            defaultValue={textOfStep(dialog.step)}
            onFocus={({ target }) => target.select()}
          />
        </FormDialog>
      );
    }
    case 'options':
      return <RunOptionsDialog onClose={onClose} />;
  }
}

function MoveDialog({ entry, onClose }: { entry: FolderEntry; onClose: () => void }): JSX.Element {
  const { folder = '', entries = [] } = useTests((state) => state.listing) ?? {};
  const inner = entries.filter(
    ({ kind, shown }) => kind === 'folder' && !`${shown}/`.startsWith(`${entry.shown}/`),
  );
  const all = [
    { path: folder, shown: 'The top folder' },
    ...inner.sort((a, b) => a.shown.localeCompare(b.shown)),
  ];
  const targets = all.filter(({ path }) => path !== parentOf(entry.path));
  const [into, setInto] = useState(targets[0]?.path);
  const move = (): Promise<void> =>
    into === undefined
      ? Promise.reject(newError.USAGE('There is no other folder.', 'Create one first.'))
      : moveEntry(entry.path, into);
  return (
    <FormDialog title={`Move ${quoted(entry.name)}`} action="Move" onSubmit={move} onClose={onClose}>
      <Choice
        label="Into"
        value={into}
        options={Object.fromEntries(targets.map(({ path, shown }) => [path, shown]))}
        onValue={setInto}
      />
    </FormDialog>
  );
}
