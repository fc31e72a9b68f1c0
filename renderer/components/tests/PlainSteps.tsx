import { type JSX, useMemo } from 'react';
import { automationOf } from '#shared/cases/manual-step';
import { outlineOf, type OutlineStep } from '#shared/flows/outline';
import { isOptional } from '#shared/flows/step-edits';
import { wordsOfStep } from '#shared/flows/step-words';
import { isValues } from '#shared/flows/values';
import './tests.css';

const automationNames = {
  none: 'Manual',
  partial: 'Result is checked manually',
  outdated: 'Automation is outdated',
  full: 'Automated',
};

/** One step in plain language. `lines` are those of its file. */
export function StepText({ step, lines }: { step: OutlineStep; lines: string[] }): JSX.Element {
  const source = lines.slice(step.line - 1, step.lastLine).join('\n');
  const { words, detail } = wordsOfStep(step, source);
  const hasOwnSteps = isValues(step.value) && 'commands' in step.value;
  return (
    <div className="step-text">
      <p>
        {words} {isOptional(step) && <span className="badge neutral">If it appears</span>}{' '}
        {!hasOwnSteps && source.includes('# FRAGILE') && <span className="badge warn">Fragile</span>}{' '}
        {step.name === 'manual' && (
          <span className="badge neutral">{automationNames[automationOf(step.value)]}</span>
        )}{' '}
        {step.isDisabled && <span className="badge neutral">Disabled</span>}
      </p>
      {detail && <p className="muted">{detail}</p>}
    </div>
  );
}

/** The steps of a flow's text, to be read only. */
export function PlainSteps({ text, label }: { text: string; label: string }): JSX.Element {
  const steps = useMemo(() => outlineOf(text)?.steps ?? [], [text]);
  const lines = text.split('\n');
  return (
    <ol className="plain-steps scrolls" aria-label={label} tabIndex={0}>
      {steps.map((step) => (
        <li
          key={step.line}
          value={step.siblings.indexOf(step) + 1}
          style={{ marginLeft: 22 + step.depth * 18 }}
        >
          <StepText step={step} lines={lines} />
        </li>
      ))}
    </ol>
  );
}
