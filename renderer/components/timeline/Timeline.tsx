import {
  Ban,
  Bug,
  Check,
  CircleHelp,
  Hand,
  Info,
  LifeBuoy,
  MessageSquare,
  Pause,
  Play,
  ScanSearch,
  ShieldBan,
  SlidersHorizontal,
  Sparkles,
  StickyNote,
  Undo2,
  CircleDashed,
  Hourglass,
  type LucideIcon,
  Plug,
  ShieldCheck,
  ShieldX,
  Unplug,
  X,
} from 'lucide-react';
import { type JSX, memo, useRef } from 'react';
import type { Annotations } from '#shared/runs/annotations';
import { formatCrash } from '#shared/runs/evidence';
import {
  type CommandEntry,
  type Entry,
  formatResult,
  type NoteEntry,
  noteKeyOf,
  type Run,
  statusOf,
  type StepStatus,
  takenOf,
} from '#shared/runs/fold';
import { deciderOf } from '#shared/runs/step-facts';
import { formatDuration } from '#shared/runs/times';
import { formatUsage } from '#shared/runs/usage';
import { formatCheck } from '#shared/screen/checks';
import { useListSelection } from '../../ui/keys';
import { Mark, Spinner } from '../../ui/messages';
import { useVirtual } from '../../ui/virtual';
import './timeline.css';

interface TimelineProps {
  run: Run;
  selected?: number;
  onSelect: (position: number) => void;
  /** Whether the selected step shows its reasoning, for where nothing else does. */
  explains?: boolean;
  notes?: Annotations['notes'];
}

const marks: Record<Exclude<StepStatus, 'running'>, [LucideIcon, tone: string]> = {
  waiting: [Hourglass, 'warn'],
  ok: [Check, 'good'],
  failed: [X, 'bad'],
  rejected: [Ban, 'warn'],
  denied: [ShieldBan, 'bad'],
  void: [Undo2, 'warn'],
  'not run': [CircleDashed, 'neutral'],
  interrupted: [CircleDashed, 'warn'],
};

const noteMarks: Record<NoteEntry['note']['about'], [LucideIcon, tone: string]> = {
  link_lost: [Unplug, 'warn'],
  link_restored: [Plug, 'good'],
  paused: [Pause, 'neutral'],
  resumed: [Play, 'neutral'],
  took_over: [Hand, 'active'],
  handed_back: [Play, 'active'],
  help: [CircleHelp, 'warn'],
  hint: [MessageSquare, 'active'],
  mode: [SlidersHorizontal, 'neutral'],
  guard: [LifeBuoy, 'warn'],
  model: [Info, 'warn'],
  flow: [Info, 'neutral'],
  review: [ScanSearch, 'neutral'],
};

const commandMarks: Record<CommandEntry['result']['status'], [LucideIcon, tone: string]> = {
  passed: [Check, 'good'],
  failed: [X, 'bad'],
  warned: [Info, 'warn'],
  skipped: [CircleDashed, 'neutral'],
};

/** A run's steps and checks, the same for a live run and a saved one. */
export function Timeline({ run, selected, onSelect, explains, notes }: TimelineProps): JSX.Element {
  const { listProps, itemProps } = useListSelection(run.timeline.length, selected, onSelect);
  const scroller = useRef<HTMLDivElement>(null);
  const { items, length, measure } = useVirtual(scroller, { count: run.timeline.length, size: 52, selected });
  return (
    <div ref={scroller} className="timeline scrolls" role="listbox" aria-label="Action log" {...listProps}>
      <div style={{ height: length }}>
        {items.map(({ index, start }) => {
          const entry = run.timeline[index];
          return (
            entry && (
              <div
                key={index}
                ref={measure}
                role="option"
                aria-posinset={index + 1}
                aria-setsize={run.timeline.length}
                data-index={index}
                style={{ top: start }}
                {...itemProps(index)}
              >
                <EntryRow
                  entry={entry}
                  run={run}
                  expanded={explains && index === selected}
                  note={notes?.[noteKeyOf(entry) ?? '']}
                />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

interface EntryRowProps {
  entry: Entry;
  run: Run;
  expanded?: boolean;
  note?: string;
}

const EntryRow = memo(function EntryRow({ entry, run, expanded, note }: EntryRowProps): JSX.Element {
  if (entry.kind === 'note') {
    const { about, text } = entry.note;
    const [Icon, tone] = noteMarks[about];
    return (
      <>
        <span className={`mark ${tone}`}>
          <Icon />
        </span>
        <p className="muted">{about === 'hint' ? `You said: ${text}` : text}</p>
      </>
    );
  }
  const noteLine = note && (
    <p className="row muted">
      <StickyNote aria-label="Note" />
      <span className="ellipsis">{note}</span>
    </p>
  );
  if (entry.kind === 'command') {
    const { start, result } = entry;
    const [Icon, tone] = commandMarks[result.status];
    return (
      <>
        <Mark
          icon={
            result.byModel && result.status === 'passed'
              ? Sparkles
              : result.check && result.status === 'passed'
                ? ShieldCheck
                : Icon
          }
          tone={tone}
          label={result.status}
        />
        <div>
          <p className="words">{start.words}</p>
          <p className="muted">{result.message}</p>
          {noteLine}
        </div>
        <span className="took muted">line {start.line}</span>
      </>
    );
  }
  if (entry.kind === 'check') {
    const { check, held, found } = entry.result;
    return (
      <>
        <Mark
          icon={held ? ShieldCheck : ShieldX}
          tone={held ? 'good' : 'bad'}
          label={held ? 'passed' : 'failed'}
        />
        <div>
          <p className="words">{formatCheck(check)}</p>
          <p className="muted">{found}</p>
          {noteLine}
        </div>
      </>
    );
  }
  const status = statusOf(entry, run);
  const { proposal, decision, spend, crash } = entry;
  const [Icon, tone] = crash ? [Bug, 'bad'] : status === 'running' ? [Spinner, 'active'] : marks[status];
  return (
    <>
      <Mark icon={Icon} tone={tone} label={crash ? 'crashed' : status} />
      <div>
        <p className="words">
          <span className="muted">{entry.number}</span> {takenOf(entry).words}{' '}
          {(proposal.by === 'person' || decision?.edit) && ['goal', 'agent'].includes(run.start.kind) && (
            <span className="badge active">{decision?.edit ? 'Changed by you' : 'You'}</span>
          )}
        </p>
        <p className="muted">
          {status === 'waiting' ? 'Waiting for your decision' : formatResult(entry, run)}
        </p>
        {crash && <p className="crashed">{formatCrash(crash)}</p>}
        {noteLine}
        {expanded && status !== 'waiting' && (decision ?? spend) && (
          <div className="why">
            {proposal.think && <p>{proposal.think}</p>}
            {decision?.edit && <p className="muted">It proposed: {proposal.words}</p>}
            <p className="muted">
              {[
                decision && deciderOf(entry, run),
                proposal.rule && `Rule: ${proposal.rule}`,
                spend && formatUsage(spend),
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </div>
        )}
      </div>
      <span className="took muted" title="Time on the device">
        {entry.result && entry.startedAt && formatDuration(entry.times.device)}
      </span>
    </>
  );
});
