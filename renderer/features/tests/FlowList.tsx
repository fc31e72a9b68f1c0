import { FilePlus, FolderOpen, Play } from 'lucide-react';
import type { JSX } from 'react';
import type { Result } from '#shared/contract';
import { formatRate, type SuiteState, worstOf } from '#shared/flows/results';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { OutcomeBadge } from '../../components/timeline/Outcome';
import { createFlow, isEdited, loadFolder, openFlow, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { useListSelection } from '../../ui/keys';

const STARTER = 'appId: com.android.settings\n---\n- launchApp\n- assertVisible: Settings\n';

interface FlowListProps {
  listing: Result<'flows.list'>;
  runningFile?: string;
  onRunAll?: () => void;
}

export function FlowList({ listing: { folder, flows }, runningFile, onRunAll }: FlowListProps): JSX.Element {
  const { file, buffers, suite } = useTests();
  const selected = flows.findIndex((flow) => flow.file === file);
  const { listProps, itemProps } = useListSelection(
    flows.length,
    selected < 0 ? undefined : selected,
    (position) => {
      if (flows[position]) void openFlow(flows[position].file);
    },
  );
  const browse = (): void =>
    void call('flows.chooseFolder', null).then(
      (chosen) => (chosen === null ? undefined : loadFolder(chosen)),
      report,
    );
  const add = (): void => {
    let number = 1;
    while (flows.some(({ shown }) => shown === `test-${number}.yaml`)) number++;
    createFlow(`test-${number}`, STARTER).catch(report);
  };

  return (
    <section className="pane" aria-label="Tests">
      <header>
        <h2>Tests</h2>
        <span className="spacer" />
        <IconButton icon={FilePlus} label="New test" onClick={add} />
        <Button icon={Play} disabled={!onRunAll || flows.length === 0} onClick={onRunAll}>
          Run all
        </Button>
      </header>
      <div className="folder row">
        <input
          key={folder}
          aria-label="Folder of tests"
          title="Type a folder, and press Enter"
          defaultValue={folder}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && void loadFolder(currentTarget.value)}
        />
        {window.tapwarden && <IconButton icon={FolderOpen} label="Open a folder" onClick={browse} />}
      </div>
      <ul className="flow-list scrolls" role="listbox" aria-label="Tests" {...listProps}>
        {flows.map((flow, position) => (
          <li key={flow.file} role="option" {...itemProps(position)}>
            <p className="flow-name">{flow.name}</p>
            <p className="row muted">
              {flow.faults > 0 && <span className="badge bad">{count(flow.faults, 'error')}</span>}
              {isEdited(buffers[flow.file]) && <span className="badge warn">Edited</span>}
              {flow.file === runningFile ? (
                <OutcomeBadge outcome={null} />
              ) : (
                <RunStatus file={flow.file} suite={suite} />
              )}
              <span className="ellipsis">{flow.shown}</span>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function RunStatus({ file, suite }: { file: string; suite?: SuiteState }): JSX.Element | null {
  if (!suite?.files.includes(file) || suite.line !== undefined) return null;
  const results = suite.results.filter((result) => result.file === file);
  if (results.length === 0) return <span className="badge neutral">Queued</span>;
  return (
    <OutcomeBadge outcome={worstOf(results)} label={suite.repeat > 1 ? formatRate(results) : undefined} />
  );
}
