import {
  FilePlus,
  FileSpreadsheet,
  FolderOpen,
  FolderPlus,
  Play,
  Plus,
  SearchX,
  Settings2,
} from 'lucide-react';
import { type JSX, useMemo, useState } from 'react';
import { call } from '../../../api/client';
import { chooseCasesToImport } from '../../../stores/case-import';
import { openConfig } from '../../../stores/test-files';
import { runTests, useTestRuns } from '../../../stores/test-runs';
import { loadFolder, useTests } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { Button, IconButton } from '../../../ui/Button';
import { Form, Select } from '../../../ui/fields';
import { textIn } from '../../../ui/FormDialog';
import { Menu } from '../../../ui/Menu';
import { Empty } from '../../../ui/messages';
import { useTask } from '../../../ui/task';
import type { TestDialog } from '../dialogs/TestDialogs';
import { type TestFilter, visibleRows } from './rows';
import { TestTree } from './TestTree';

interface TreePaneProps {
  device: string;
  canRun: boolean;
  onDialog: (dialog: TestDialog) => void;
}

export function TreePane({ device, canRun, onDialog }: TreePaneProps): JSX.Element {
  const { listing } = useTests();
  const [filter, setFilter] = useState<TestFilter>({ search: '', tag: '' });
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const repeat = useTestRuns(({ options }) => options.repeat);
  const entries = useMemo(() => listing?.entries ?? [], [listing]);
  const tags = [...new Set(entries.flatMap((entry) => entry.tags))].sort();
  const tag = tags.includes(filter.tag) ? filter.tag : '';
  const rows = useMemo(
    () => visibleRows(entries, { search: filter.search, tag }, collapsed),
    [entries, filter, tag, collapsed],
  );
  const folder = listing?.folder;
  const runAll = (path: string): void =>
    void runTests(device, { path, includeTags: tag ? [tag] : undefined }).catch(report);

  return (
    <section className="pane" aria-label="Test files">
      <header>
        <h2>Tests</h2>
        <span className="spacer" />
        {folder !== undefined && (
          <>
            <Menu
              items={[
                { name: 'New test…', icon: FilePlus, onSelect: () => onDialog({ kind: 'test', folder }) },
                {
                  name: 'New folder…',
                  icon: FolderPlus,
                  onSelect: () => onDialog({ kind: 'folder', folder }),
                },
                {
                  name: 'Import test cases…',
                  icon: FileSpreadsheet,
                  purpose: 'From a CSV, XLSX or Gherkin file',
                  onSelect: chooseCasesToImport,
                },
                {
                  name: 'Edit config.yaml',
                  icon: Settings2,
                  purpose: 'Which tests Run all runs, and their order',
                  onSelect: () => openConfig().catch(report),
                },
              ]}
            >
              <IconButton icon={Plus} label="New" />
            </Menu>
            <Button
              icon={Play}
              title={`The same as "tapwarden test"${tag && ` with --include-tags ${tag}`}${repeat > 1 ? `, ${repeat} times` : ''}`}
              disabled={!canRun || !entries.some(({ kind }) => kind === 'test')}
              onClick={() => runAll(folder)}
            >
              {tag ? 'Run tag' : 'Run all'}
            </Button>
          </>
        )}
      </header>
      <FolderBox key={folder} folder={folder} />
      {entries.length > 0 && (
        <div className="test-filters row" role="search" aria-label="Find tests">
          <input
            type="search"
            aria-label="Search the tests"
            placeholder="Search"
            value={filter.search}
            onChange={({ target }) => setFilter({ ...filter, search: target.value })}
          />
          {tags.length > 0 && (
            <Select
              aria-label="Tag"
              value={tag}
              options={['', ...tags]}
              titleOf={(each) => each || 'Any tag'}
              onValue={(chosen) => setFilter({ ...filter, tag: chosen })}
            />
          )}
        </div>
      )}
      {folder !== undefined && rows.length > 0 ? (
        <TestTree
          folder={folder}
          rows={rows}
          collapsed={collapsed}
          onCollapsed={setCollapsed}
          onDialog={onDialog}
        />
      ) : (
        entries.length > 0 && <Empty icon={SearchX} title="No test matches" />
      )}
    </section>
  );
}

/** The end of a long path says the most. */
const showEnd = (input: HTMLInputElement | null): void => input?.scrollTo(input.scrollWidth, 0);

function FolderBox({ folder }: { folder?: string }): JSX.Element {
  const task = useTask();
  const open = (choose: () => Promise<string | null>): void =>
    task.start('Opening…', async () => {
      const chosen = await choose();
      if (chosen !== null) await loadFolder(chosen);
      return '';
    });
  return (
    <div className="folder-box">
      <Form
        className="row"
        onSubmit={(form) => open(() => Promise.resolve(textIn(new FormData(form), 'folder')))}
      >
        <input
          ref={showEnd}
          name="folder"
          aria-label="Folder of tests"
          title="Type a project or a folder of tests, and press Enter"
          placeholder="A project or a folder of tests"
          autoComplete="off"
          defaultValue={folder}
        />
        {window.tapwarden && (
          <IconButton
            icon={FolderOpen}
            label="Open a folder"
            onClick={() => open(() => call('dialogs.chooseFolder', null))}
          />
        )}
      </Form>
      {!task.busy && task.status}
    </div>
  );
}
