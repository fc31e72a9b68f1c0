import type { JSX } from 'react';
import { MAX_NOTE_LENGTH } from '#shared/runs/annotations';
import { type Entry, formatResult, noteKeyOf, type Run, type Step, takenOf } from '#shared/runs/fold';
import { deciderOf } from '#shared/runs/step-facts';
import { formatUsage } from '#shared/runs/usage';
import { formatCheck } from '#shared/screen/checks';
import { Facts } from '../../../ui/Facts';
import { CrashCard } from './CrashCard';
import type { Notes } from './notes';
import { TimeSplit } from './TimeSplit';

interface StepTabProps {
  run: Run;
  entry?: Entry;
  notes: Notes;
  onNoting: () => void;
}

export function StepTab({ run, entry, notes, onNoting }: StepTabProps): JSX.Element {
  const { crashed } = run;
  const key = entry && noteKeyOf(entry);
  const crash = crashed?.step === undefined ? crashed?.crash : entry?.kind === 'step' && entry.crash;
  return (
    <div className="sheet scrolls" tabIndex={0}>
      {crash && <CrashCard crash={crash} />}
      {entry ? <Facts facts={factsOf(entry, run, notes)} /> : <p className="muted">This run has no steps.</p>}
      {key !== undefined && notes.all && (
        <label className="field">
          <span>Note on this step</span>
          <textarea
            key={key}
            rows={2}
            maxLength={MAX_NOTE_LENGTH}
            placeholder="What a developer should know. The note appears in reports."
            value={notes.all[key] ?? ''}
            onChange={({ target }) => notes.save(key, target.value)}
            onFocus={onNoting}
            onBlur={() => void notes.leave(key)}
            onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
          />
        </label>
      )}
    </div>
  );
}

type Listed = Parameters<typeof Facts>[0]['facts'];

function factsOf(entry: Entry, run: Run, notes: Notes): Listed {
  switch (entry.kind) {
    case 'note':
      return { Event: entry.note.text };
    case 'check':
      return {
        Check: formatCheck(entry.result.check),
        [entry.result.held ? 'Passed' : 'Failed']: entry.result.found,
      };
    case 'command': {
      const { start, result } = entry;
      return {
        Command: start.words,
        Status: result.status,
        Result: result.message,
        Source: `${start.file}:${start.line}`,
      };
    }
    case 'step':
      return stepFacts(entry, run, notes.isImported ? 'the tester' : 'you');
  }
}

function stepFacts(step: Step, run: Run, person: string): Listed {
  const { proposal, decision, spend } = step;
  const { words, action } = takenOf(step);
  return {
    Action: <strong>{words}</strong>,
    Result: formatResult(step, run),
    Reasoning: proposal.think,
    Plan: proposal.plan?.join(' → '),
    Proposed: decision?.edit && proposal.words,
    Decision: deciderOf(step, run, person),
    Risk: proposal.risk,
    Rule: proposal.rule,
    Time: <TimeSplit times={step.times} />,
    Spent: spend && formatUsage(spend),
    Sent: step.startedAt && <code>{JSON.stringify(action)}</code>,
  };
}
