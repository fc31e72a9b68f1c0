import type { RunEvent } from './events';

export const parties = ['device', 'model', 'person'] as const;
export type TimeCategory = (typeof parties)[number];

/** Milliseconds, by who was being waited for. Tapwarden's own work counts as the device's. */
export type Times = Record<TimeCategory, number>;

export const noTime = (): Times => ({ device: 0, model: 0, person: 0 });
export const totalOf = ({ device, model, person }: Times): number => device + model + person;

/** Books the time that led up to an event. A reply knows its own duration, whatever was logged meanwhile. */
export function addTime(times: Times, event: RunEvent, ms: number, waitedFor: TimeCategory): void {
  times[event.type === 'run_ended' && event.problem?.code.startsWith('MODEL_') ? 'model' : waitedFor] += ms;
  if (event.type !== 'model_replied') return;
  let owed = event.ms;
  for (const party of ['device', 'person'] as const) {
    const moved = Math.min(owed, times[party]);
    times[party] -= moved;
    times.model += moved;
    owed -= moved;
  }
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${seconds % 60} s`
    : `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}
