import { ArrowRight, FlaskConical } from 'lucide-react';
import type { JSX } from 'react';
import { type FlowResult, formatRate, worstOf } from '#shared/flows/results';
import { call } from '../../api/client';
import { AskSelect } from '../../components/goal/AskSelect';
import { RepairCard } from '../../components/tests/RepairCard';
import { OutcomeBadge } from '../../components/timeline/Outcome';
import { Timeline } from '../../components/timeline/Timeline';
import { show } from '../../stores/app-store';
import { reviewRun } from '../../stores/library-store';
import { isWaiting, type LiveRun } from '../../stores/live-store';
import { setOptions, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { Field, NumberField } from '../../ui/fields';
import { Empty } from '../../ui/messages';

export function ResultsPane({ running }: { running?: LiveRun }): JSX.Element {
  const suite = useTests((state) => state.suite);
  const results = suite?.results ?? [];
  const waits = running && isWaiting(running.run);
  return (
    <section className="pane" aria-label="Results">
      <header>
        <h2>Results</h2>
        <span className="row" role="status" aria-label="Rate">
          {suite?.isRunning ? (
            <OutcomeBadge
              outcome={null}
              label={`Running ${Math.min(results.length + 1, suite.files.length * suite.repeat)} of ${suite.files.length * suite.repeat}`}
            />
          ) : (
            suite && <OutcomeBadge outcome={worstOf(results)} label={formatRate(results)} />
          )}
        </span>
        <span className="spacer" />
        {running && (
          <Button variant={waits ? 'primary' : 'quiet'} onClick={() => show('device')}>
            {waits ? 'Needs your decision' : 'Watch'}
          </Button>
        )}
        {suite?.isRunning && (
          <Button variant="danger" onClick={() => void call('flows.stop', null).catch(report)}>
            Stop
          </Button>
        )}
      </header>
      <Options />
      {running ? (
        <Timeline
          run={running.run}
          selected={running.run.timeline.length > 0 ? running.run.timeline.length - 1 : undefined}
          onSelect={() => reviewRun(running.run.start.id)}
        />
      ) : suite ? (
        <ul className="results scrolls">
          {suite.notes.map((note) => (
            <li key={note} className="muted">
              {note}
            </li>
          ))}
          {results.map((result, position) => (
            <Result
              key={result.id ?? position}
              result={result}
              isRepeated={suite.repeat > 1}
              offersRepair={
                results.findLast((other) => other.file === result.file && other.repair) === result
              }
            />
          ))}
        </ul>
      ) : (
        <Empty icon={FlaskConical} title="Nothing has run yet">
          <span>Tests run on the selected device, and each run is saved.</span>
        </Empty>
      )}
    </section>
  );
}

interface ResultProps {
  result: FlowResult;
  isRepeated: boolean;
  offersRepair: boolean;
}

function Result({ result, isRepeated, offersRepair }: ResultProps): JSX.Element {
  const { name, attempt, outcome, reason, seconds, id, repair, file } = result;
  return (
    <li>
      <div className="row">
        <OutcomeBadge outcome={outcome} />
        <strong className="ellipsis">{isRepeated ? `${name} #${attempt}` : name}</strong>
        <span className="spacer" />
        <span className="muted took">{seconds.toFixed(1)} s</span>
        {id && (
          <Button variant="quiet" onClick={() => reviewRun(id)}>
            {outcome === 'failed' ? 'Open the failure' : 'Review'} <ArrowRight />
          </Button>
        )}
      </div>
      <p className="muted">{reason.replace(`${file}:`, 'Line ')}</p>
      {id && repair && offersRepair && <RepairCard run={id} repair={repair} />}
    </li>
  );
}

function Options(): JSX.Element {
  const { repeat, ask, variables, hosts, waitSeconds } = useTests((state) => state.options);
  return (
    <div className="run-options">
      <div className="row">
        <NumberField
          label="Repeat"
          min={1}
          max={1000}
          value={repeat}
          onValue={(times) => setOptions({ repeat: times ?? 1 })}
        />
        <NumberField
          label="Step timeout (seconds)"
          min={0}
          placeholder="17"
          value={waitSeconds}
          onValue={(seconds) => setOptions({ waitSeconds: seconds })}
        />
      </div>
      <details>
        <summary className="muted">Variables, hosts and approvals</summary>
        <label className="field">
          <span>Variables</span>
          <textarea
            rows={2}
            placeholder="KEY=VALUE"
            value={variables}
            onChange={({ target }) => setOptions({ variables: target.value })}
          />
        </label>
        <Field
          label="Hosts that scripts may reach"
          value={hosts}
          onChange={({ target }) => setOptions({ hosts: target.value })}
        />
        <div className="field">
          <span>In goal steps</span>
          <AskSelect ask={ask} onChange={(mode) => setOptions({ ask: mode })} />
        </div>
      </details>
    </div>
  );
}
