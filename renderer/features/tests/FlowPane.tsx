import { Play, RotateCcw, StepForward } from 'lucide-react';
import { type JSX, lazy, Suspense, useEffect, useMemo, useState } from 'react';
import type { FlowDiagnostic } from '#shared/flows/reports';
import type { RunEvent } from '#shared/runs/events';
import { call } from '../../api/client';
import { type Buffer, edit, isEdited, openFlow, saveAll } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { Loading } from '../../ui/messages';

const CodeEditor = lazy(() => import('./CodeEditor'));
const CHECK_AFTER_MS = 250;

interface FlowPaneProps {
  file: string;
  title: string;
  buffer: Buffer;
  /** Of the latest flow that ran. */
  events?: RunEvent[];
  /** Missing while nothing can be started. */
  onRun?: (line?: number) => void;
}

function statusesOf(events: RunEvent[], file: string): Map<number, string> {
  const statuses = new Map<number, string>();
  const open: (number | undefined)[] = [];
  for (const event of events) {
    if (event.type === 'command_started') open.push(event.file === file ? event.line : undefined);
    const line = event.type === 'command_ended' ? open.pop() : open.at(-1);
    if (line !== undefined) statuses.set(line, event.type === 'command_ended' ? event.status : 'running');
    if (event.type === 'run_ended') for (const unfinished of open) statuses.delete(unfinished ?? 0);
  }
  return statuses;
}

export function FlowPane({ file, title, buffer, events, onRun }: FlowPaneProps): JSX.Element {
  const { text } = buffer;
  const edited = isEdited(buffer);
  const [faults, setDiagnostics] = useState<FlowDiagnostic[]>([]);
  const [line, setLine] = useState(1);
  const ownDiagnostics = useMemo(() => faults.filter((fault) => fault.file === file), [faults, file]);
  // Edits move the lines that a run spoke of.
  const [ranOn, setRanOn] = useState({ start: events?.[0], text });
  if (ranOn.start !== events?.[0]) setRanOn({ start: events?.[0], text });
  const statuses = useMemo(
    () => statusesOf(ranOn.text === text ? (events ?? []) : [], file),
    [events, file, ranOn, text],
  );
  const save = (): void => void saveAll().catch(report);

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(
      () => void call('flows.check', { file, text }).then((found) => wanted && setDiagnostics(found), report),
      CHECK_AFTER_MS,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [file, text]);

  return (
    <section className="pane" aria-label="Editor">
      <header>
        <h2 className="ellipsis">{title}</h2>
        <span className="spacer" />
        {edited && (
          <IconButton
            icon={RotateCcw}
            label="Discard the edits"
            onClick={() => void openFlow(file, { discard: true })}
          />
        )}
        {edited && (
          <Button title="Ctrl+S" onClick={save}>
            Save
          </Button>
        )}
        <Button
          variant="quiet"
          icon={StepForward}
          title="Run the step under the cursor (Ctrl+Enter)"
          disabled={!onRun}
          onClick={() => onRun?.(line)}
        >
          Run step
        </Button>
        <Button variant="primary" icon={Play} disabled={!onRun} onClick={() => onRun?.()}>
          Run test
        </Button>
      </header>
      <Suspense fallback={<Loading>Opening…</Loading>}>
        <CodeEditor
          text={text}
          faults={ownDiagnostics}
          statuses={statuses}
          onChange={(now) => edit(file, now)}
          onLine={setLine}
          onSave={save}
          onRunStep={() => onRun?.(line)}
        />
      </Suspense>
      {faults.length > 0 && (
        <ul className="faults" aria-label="Errors">
          {faults.map((fault, position) => (
            <li key={position} className={`notice ${fault.warning ? 'warn' : 'bad'}`}>
              <strong>
                {fault.file === file ? 'Line' : `${fault.file}, line`} {fault.line}
              </strong>{' '}
              {fault.message}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
