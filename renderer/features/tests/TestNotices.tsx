import type { JSX } from 'react';
import type { FolderEntry } from '#shared/methods/flows';
import { quoted } from '#shared/text';
import { includeInRunAll, openConfig } from '../../stores/test-files';
import { discardEdits, isEdited, saveTest, type TestBuffer } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import type { TestDialog } from './dialogs/TestDialogs';
import { MissingSecrets } from './MissingSecrets';

const exclusions: Record<NonNullable<FolderEntry['excluded']>, string> = {
  folder: 'Run all leaves out the tests of this folder.',
  pattern: 'Run all leaves this test out, because "flows" in config.yaml excludes it.',
  tags: 'Run all leaves this test out, because of its tags and config.yaml.',
};

/** What the person must know about the open test: a conflict, or that Run all does not run it. */
export function TestNotices({
  entry,
  buffer,
  onDialog,
}: {
  entry: FolderEntry;
  buffer: TestBuffer;
  onDialog: (dialog: TestDialog) => void;
}): JSX.Element {
  const { path, excluded, usedBy } = entry;
  const hasConflict = isEdited(buffer) && buffer.disk !== buffer.saved;
  const isGone = buffer.disk === null;
  return (
    <div className="test-notices">
      {hasConflict && (
        <div className="notice bad" role="alert" aria-label="Conflict">
          <p>
            Another program has {isGone ? 'moved or deleted' : 'changed'} this file since you began to edit
            it.
          </p>
          <div className="row">
            <Button onClick={() => void saveTest(path, { overwrite: true }).catch(report)}>
              {isGone ? 'Create it again' : 'Overwrite it'}
            </Button>
            {entry.kind === 'test' && (
              <Button onClick={() => onDialog({ kind: 'duplicate', entry })}>Save a copy…</Button>
            )}
            <Button onClick={() => void discardEdits(path).catch(report)}>Discard my edits</Button>
          </div>
        </div>
      )}
      {usedBy.length > 0 ? (
        <p className="notice neutral">
          This is a sub-flow of {usedBy.map(quoted).join(', ')}.
          {!excluded && ' Run all also runs it by itself.'}
        </p>
      ) : (
        excluded && (
          <p className="notice neutral row">
            <span className="spacer">{exclusions[excluded]}</span>
            {excluded === 'folder' ? (
              <Button onClick={() => void includeInRunAll(path).catch(report)}>Include them</Button>
            ) : (
              <Button onClick={() => void openConfig().catch(report)}>Edit config.yaml</Button>
            )}
          </p>
        )
      )}
      <MissingSecrets flow={buffer.text} />
    </div>
  );
}
