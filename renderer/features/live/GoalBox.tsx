import { Play, ShieldCheck } from 'lucide-react';
import { type JSX, useRef, useState } from 'react';
import { MAX_GOAL_LENGTH } from '#shared/contract';
import type { DeviceInfo } from '#shared/devices';
import { AppUnderTest } from '../../components/device/AppUnderTest';
import { AskSelect } from '../../components/goal/AskSelect';
import { examplesFor } from '../../components/goal/examples';
import { askToNotify } from '../../stores/attention';
import { chooseApp, useChoices } from '../../stores/choices-store';
import { editDraft, GOAL_BOX, startGoal, useLive } from '../../stores/live-store';
import { useSetup } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { Form } from '../../ui/fields';
import { useKey } from '../../ui/keys';
import { ProblemText } from '../../ui/messages';
import { ChecksEditor } from './ChecksEditor';

function withoutModel({ capabilities }: DeviceInfo): string {
  if (!capabilities.includes('tree'))
    return 'This device has no elements, so a goal needs a model with vision';
  const steps = capabilities.includes('apps')
    ? 'open Settings, tap Display, turn on Dark theme'
    : 'open https://example.com, tap Learn more';
  return `No model is set up, so write plain steps: ${steps}`;
}

export function GoalBox({ device }: { device: DeviceInfo }): JSX.Element {
  const draft = useLive((state) => state.draft);
  const { goal, checks, apps, ask } = draft;
  const app = useChoices((state) => state.apps[device.id]);
  const setup = useSetup((state) => state.setup);
  const [starting, setStarting] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const canStart = !device.problem && !starting && goal.trim() !== '';
  useKey('g', () => box.current?.focus());

  const start = (): void => {
    if (!canStart) return;
    setStarting(true);
    askToNotify();
    void startGoal(device.id, draft, app).finally(() => setStarting(false));
  };

  return (
    <Form className="goal-box" onSubmit={start}>
      {setup?.problem && (
        <div className="notice bad" role="alert">
          <ProblemText problem={setup.problem} />
        </div>
      )}
      {device.capabilities.includes('apps') && <AppUnderTest device={device} none="The goal names it" />}
      <textarea
        ref={box}
        id={GOAL_BOX}
        aria-label="Goal"
        aria-keyshortcuts="G"
        rows={goal.length > 130 ? 5 : 3}
        maxLength={MAX_GOAL_LENGTH}
        placeholder={setup?.planner.kind === 'model' ? 'What should the agent do?' : withoutModel(device)}
        value={goal}
        onChange={(event) => editDraft({ goal: event.target.value })}
        onKeyDown={(event) => {
          if (event.key === 'Escape') event.currentTarget.blur();
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          start();
        }}
      />
      {device.capabilities.includes('apps') && (
        <div className="examples" role="group" aria-label="Examples">
          <span className="muted">Try</span>
          {Object.entries(examplesFor(device.platform)).map(([name, example]) => (
            <button
              key={name}
              type="button"
              title={example}
              onClick={() => {
                editDraft({ goal: example });
                // Each example opens its own app.
                chooseApp(device.id, undefined);
                box.current?.focus();
              }}
            >
              {name}
            </button>
          ))}
        </div>
      )}
      <ChecksEditor checks={checks} onChange={(changed) => editDraft({ checks: changed })} />
      <div className="row">
        <input
          aria-label="Apps allowed"
          placeholder={app ? 'Other apps allowed: none' : 'Apps allowed: any'}
          title="App names or packages, separated by commas. Using another app needs approval."
          value={apps}
          onChange={(event) => editDraft({ apps: event.target.value })}
        />
        <Button
          icon={ShieldCheck}
          title="A goal can pass only if it has a check"
          onClick={() => editDraft({ checks: [...checks, { text: '', is: 'visible' }] })}
        >
          Add a check
        </Button>
      </div>
      <div className="row">
        <AskSelect ask={ask} onChange={(changed) => editDraft({ ask: changed })} />
        <Button type="submit" variant="primary" icon={Play} disabled={!canStart} title="Run (Enter)">
          Run
        </Button>
      </div>
    </Form>
  );
}
