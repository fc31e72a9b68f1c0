import { Plus, X } from 'lucide-react';
import type { JSX } from 'react';
import { commandActions } from '#shared/actions/catalogue';
import { builtInRuleNames, builtInRules } from '#shared/policy/built-in-rules';
import type { Rule } from '#shared/policy/rules';
import { Button, IconButton } from '../../ui/Button';
import { Select } from '../../ui/fields';
import type { SectionProps } from './draft';

const effects = { allow: 'Allow', ask: 'Ask', deny: 'Deny' };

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
            <Select
              className="effect"
              aria-label="Effect"
              options={effects}
              value={rule.effect}
              onValue={(effect) => edit(position, { effect })}
            />
            <Select
              aria-label="Action"
              value={rule.action ?? ''}
              onValue={(action) => edit(position, { action: action || undefined })}
              options={['' as const, ...commandActions]}
              titleOf={(name) => name || 'any action'}
            />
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
              <Select
                className="effect"
                aria-label={builtInRules[name]}
                options={effects}
                value={draft.builtInRules[name] ?? 'ask'}
                onValue={(effect) => change({ builtInRules: { ...draft.builtInRules, [name]: effect } })}
              />
              <span>{builtInRules[name]}</span>
            </div>
          ))}
        </div>
      </section>
    </>
  );
}
