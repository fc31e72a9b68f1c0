import { deviceLabel } from '#shared/devices';
import type { Outcome, RunEvent } from '#shared/runs/events';
import { type Crash, formatCrash } from '#shared/runs/evidence';
import { formatCheck } from '#shared/screen/checks';

export const outcomeCodes: Record<Outcome, number> = {
  passed: 0,
  unverified: 0,
  failed: 1,
  error: 3,
  stopped: 4,
};

export const formatStack = ({ stack }: Crash): string => stack.replace(/^/gm, '   ');

export function progressLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run_started':
      return `${event.kind === 'flow' ? event.goal : (event.planner?.name ?? '')} on ${deviceLabel(event.device)}`;
    case 'proposed':
      return `${event.step}. ${event.words}${event.think ? `\n   ${event.think}` : ''}`;
    case 'action_finished':
      return event.message && `   ${event.ok ? '✓' : '✗'} ${event.message}`;
    case 'checked':
      return `${formatCheck(event.check)}\n   ${event.held ? '✓' : '✗'} ${event.found}`;
    case 'decided':
      return event.edit && `   Changed to: ${event.edit.words}`;
    case 'command_started':
      return `- ${event.words}`;
    case 'command_ended':
      return event.message && event.status !== 'failed' ? `   ${event.status}: ${event.message}` : undefined;
    case 'crashed':
      return `✗ ${formatCrash(event.crash)}${event.step ? ` (step ${event.step})` : ''}\n${formatStack(event.crash)}`;
    case 'noted':
      return event.text;
    case 'model_replied':
      return event.fault && `   The model's reply was not usable: ${event.fault}`;
    default:
      return undefined;
  }
}
