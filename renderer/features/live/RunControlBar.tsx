import { Hand, Pause, SendHorizontal } from 'lucide-react';
import { type JSX, useRef, useState } from 'react';
import type { Run } from '#shared/runs/fold';
import { AskSelect } from '../../components/goal/AskSelect';
import { sendCommand } from '../../stores/live-store';
import { Button, IconButton } from '../../ui/Button';
import { Form } from '../../ui/fields';
import { useKey } from '../../ui/keys';

/** The ways to step into a run at any moment. */
export function RunControlBar({ run }: { run: Run }): JSX.Element {
  const [hint, setHint] = useState('');
  const box = useRef<HTMLInputElement>(null);
  const hasDevice = run.hold?.about === 'took_over';
  useKey('p', () => sendCommand(run, { do: run.hold ? 'resume' : 'pause' }));
  useKey('o', () => sendCommand(run, { do: 'step' }), run.hold !== undefined);
  useKey('t', () => sendCommand(run, { do: 'take_over' }));
  useKey('h', () => box.current?.focus());

  return (
    <div className="steering" role="group" aria-label="Run controls">
      <div className="row">
        <AskSelect ask={run.ask} onChange={(ask) => sendCommand(run, { do: 'ask', ask })} />
        <IconButton
          icon={Pause}
          label="Pause"
          shortcut="P"
          disabled={run.hold !== undefined}
          onClick={() => sendCommand(run, { do: 'pause' })}
        />
        <Button
          icon={Hand}
          title="Take over (T)"
          disabled={hasDevice}
          onClick={() => sendCommand(run, { do: 'take_over' })}
        >
          Take over
        </Button>
      </div>
      <Form
        className="row"
        onSubmit={() => {
          if (hint.trim() !== '') sendCommand(run, { do: 'hint', text: hint });
          setHint('');
          box.current?.blur();
        }}
      >
        <input
          ref={box}
          aria-label="Hint for the agent"
          aria-keyshortcuts="H"
          maxLength={2000}
          placeholder={
            run.start.planner?.kind === 'model' || run.start.kind === 'agent'
              ? 'Send the agent a hint (H)'
              : run.start.kind === 'explore'
                ? 'Name a control to tap next (H)'
                : 'Type the next step (H)'
          }
          value={hint}
          onChange={(event) => setHint(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
        />
        <IconButton type="submit" icon={SendHorizontal} label="Send the hint" />
      </Form>
    </div>
  );
}
