import { Plus, X } from 'lucide-react';
import type { JSX } from 'react';
import { commandActions } from '#shared/actions/catalogue';
import { builtInRuleNames, builtInRules } from '#shared/policy/built-in-rules';
import { effectSchema, type Rule, type RuleEffect } from '#shared/policy/rules';
import { Button, IconButton } from '../../ui/Button';
import type { SectionProps } from './draft';

function EffectSelect({
  label,
  effect,
  onChange,
}: {
  label: string;
  effect: RuleEffect;
  onChange: (effect: RuleEffect) => void;
}): JSX.Element {
  return (
    <select
      className="effect"
      aria-label={label}
      value={effect}
      onChange={({ target }) => onChange(effectSchema.parse(target.value))}
    >
      <option value="allow">Allow</option>
      <option value="ask">Ask</option>
      <option value="deny">Deny</option>
    </select>
  );
}

export function RulesSection({ draft, change }: SectionProps): JSX.Element {
  const { rules } = draft;
  const edit = (position: number, part: Partial<Rule>): void =>
    change({ rules: rules.map((rule, at) => (at === position ? { ...rule, ...part } : rule)) });
  return (
    <>
      <p className="muted">
        Ask marks an action as risky. Deny applies in every mode, and also to your own actions. Labels are
        matched by words in 17 languages, so a risky control can still be missed. A change applies from the
        next action.
      </p>
      <section>
        <h3>Your rules</h3>
        {rules.map((rule, position) => (
          <div key={position} className="row" role="group" aria-label={`Rule ${position + 1}`}>
            <EffectSelect
              label="Effect"
              effect={rule.effect}
              onChange={(effect) => edit(position, { effect })}
            />
            <select
              aria-label="Action"
              value={rule.action ?? ''}
              onChange={({ target }) =>
                edit(position, { action: commandActions.find((verb) => verb === target.value) })
              }
            >
              <option value="">any action</option>
              {commandActions.map((verb) => (
                <option key={verb}>{verb}</option>
              ))}
            </select>
            <input
              aria-label="Label"
              placeholder="on any label"
              value={rule.label ?? ''}
              onChange={({ target }) => edit(position, { label: target.value || undefined })}
            />
            <input
              aria-label="App"
              placeholder="in any package"
              title="* matches any characters"
              value={rule.app ?? ''}
              onChange={({ target }) => edit(position, { app: target.value || undefined })}
            />
            <IconButton
              icon={X}
              label="Remove the rule"
              onClick={() => change({ rules: rules.toSpliced(position, 1) })}
            />
          </div>
        ))}
        <div>
          <Button icon={Plus} onClick={() => change({ rules: [...rules, { effect: 'ask' }] })}>
            Add a rule
          </Button>
        </div>
      </section>
      <section>
        <h3>Built-in rules</h3>
        <div className="built-in-rules">
          {builtInRuleNames.map((name) => (
            <div key={name} className="row">
              <EffectSelect
                label={builtInRules[name]}
                effect={draft.builtInRules[name] ?? 'ask'}
                onChange={(effect) => change({ builtInRules: { ...draft.builtInRules, [name]: effect } })}
              />
              <span>{builtInRules[name]}</span>
            </div>
          ))}
        </div>
      </section>
    </>
  );
}
