import { ScrollText } from 'lucide-react';
import { type JSX, useMemo, useRef, useState } from 'react';
import type { EventOf } from '#shared/runs/events';
import { logLevels, type LogLine } from '#shared/runs/evidence';
import { type Run, type Step, stepsOf } from '#shared/runs/fold';
import { count } from '#shared/text';
import { call } from '../../../api/client';
import { CopyButton } from '../../../ui/CopyButton';
import { Checkbox, Select } from '../../../ui/fields';
import { useLoaded } from '../../../ui/loaded';
import { Empty, Failure, Loading } from '../../../ui/messages';
import { useVirtual } from '../../../ui/virtual';

const levelNames = ['All levels', 'Debug and up', 'Info and up', 'Warnings and up', 'Errors'];
const tones: Partial<Record<LogLine['level'], string>> = { W: 'warn', E: 'bad', F: 'bad' };

const asPrinted = ({ time, pid, level, tag, text }: LogLine): string =>
  `${time} ${pid} ${level} ${tag}: ${text}`;

const wholeLogOf = (run: Run): EventOf<'logged'>[] => [
  ...stepsOf(run).flatMap(({ logs }) => logs),
  ...run.logs,
];

export function LogTab({ id, run, step }: { id: string; run: Run; step?: Step }): JSX.Element {
  const [search, setSearch] = useState('');
  const [lowest, setLowest] = useState(0);
  const [appOnly, setAppOnly] = useState(false);
  const [whole, setWhole] = useState(false);
  const logs = whole || !step ? wholeLogOf(run) : step.logs;
  const files = logs.map(({ file }) => file);
  const dropped = logs.reduce((sum, piece) => sum + piece.dropped, 0);
  const { value: lines, problem } = useLoaded(files.join(), () => call('runs.log', { run: id, files }));
  const shown = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    return lines?.filter((line) => {
      if (logLevels.indexOf(line.level) < lowest || (appOnly && !line.ofApp)) return false;
      const text = asPrinted(line).toLowerCase();
      return words.every((word) => (/^-./.test(word) ? !text.includes(word.slice(1)) : text.includes(word)));
    });
  }, [lines, search, lowest, appOnly]);
  const printed = useMemo(() => shown?.map(asPrinted).join('\n') ?? '', [shown]);

  return (
    <>
      <div className="log-filter">
        <div className="row">
          <input
            aria-label="Filter the log"
            placeholder="Words to find, -word to leave out"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          <Select
            aria-label="Lowest level"
            value={String(lowest)}
            onValue={(level) => setLowest(Number(level))}
            options={Object.fromEntries(levelNames.entries())}
          />
        </div>
        <div className="row">
          <Checkbox checked={appOnly} onValue={setAppOnly}>
            App only
          </Checkbox>
          <Checkbox checked={whole} onValue={setWhole}>
            Whole run
          </Checkbox>
          <span className="spacer" />
          {lines && shown && (
            <span className="muted" role="status">
              {shown.length < lines.length && `${shown.length} of `}
              {count(lines.length, 'line')}
              {dropped > 0 && `, ${dropped} more not saved`}
            </span>
          )}
          <CopyButton text={printed} label="Copy these lines" />
        </div>
      </div>
      {problem ? (
        <Failure problem={problem} />
      ) : !shown ? (
        <Loading>Reading the log…</Loading>
      ) : shown.length > 0 ? (
        <LogLines lines={shown} />
      ) : (
        <Empty icon={ScrollText} title={emptinessOf(run, lines?.length, whole)} />
      )}
    </>
  );
}

function emptinessOf({ start }: Run, unfiltered: number | undefined, whole: boolean): string {
  if (unfiltered) return 'No line matches';
  if (start.recording === 'none') return 'The recording level "none" saves no log';
  return `Nothing was logged during this ${whole ? 'run' : 'step'}`;
}

function LogLines({ lines }: { lines: LogLine[] }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { items, length, measure } = useVirtual(scroller, { count: lines.length, size: 36 });
  return (
    <div ref={scroller} className="log scrolls" role="group" aria-label="Device log" tabIndex={0}>
      <div style={{ height: length }}>
        {items.map(({ index, start }) => {
          const line = lines[index];
          return (
            line && (
              <p
                key={index}
                ref={measure}
                className={tones[line.level]}
                data-index={index}
                style={{ top: start }}
              >
                <span className="muted" title={`${line.time}, process ${line.pid}`}>
                  {line.time.split(' ').at(-1)} {line.level} {line.tag}
                </span>{' '}
                {line.text}
              </p>
            )
          );
        })}
      </div>
    </div>
  );
}
