import type { RunEvent } from '#shared/runs/events';

/** What Tapwarden's own log says of a run's event: kinds and codes, and none of its text. */
export function logEntryOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run_started':
      return `started: ${event.kind} on a ${event.device.simulated ? 'simulated' : 'real'} device`;
    case 'action_finished':
      return event.ok ? undefined : `step ${event.step} failed: ${event.code ?? 'no code'}`;
    case 'noted':
      return `noted: ${event.about}`;
    case 'run_ended':
      return `ended: ${event.outcome} ${event.problem?.code ?? ''}`.trim();
    default:
      return undefined;
  }
}
