import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { annotationsSchema } from './annotations';
import { outcomeSchema } from './events';
import { formatApp } from './evidence';
import { type Run, stepsOf } from './fold';
import { totalUsageSchema } from './usage';

const runSummarySchema = z.object({
  id: z.string(),
  goal: z.string(),
  device: z.string(),
  deviceId: z.string(),
  simulated: z.boolean(),
  apps: z.array(z.string()),
  startedAt: z.string(),
  steps: z.int(),
  /** Until its last event. Missing if it cannot be read. */
  seconds: z.number().optional(),
  /** Null while the run continues, and when it cannot be read. */
  outcome: outcomeSchema.nullable(),
  reason: z.string(),
  crashed: z.boolean(),
  /** The first run of those that this one repeats. */
  series: z.string().optional(),
  suite: z.string().optional(),
  /** The build of its suite run, or else the version of its app. */
  build: z.string().optional(),
  /** Missing if no model was asked. */
  spend: totalUsageSchema.optional(),
  unreadable: errorInfoSchema.optional(),
});
type RunSummary = z.infer<typeof runSummarySchema>;

/** A run as the library shows it. */
export const listedRunSchema = runSummarySchema.extend({
  ...annotationsSchema.shape,
  /** Set if its process went away before the end. */
  cutOff: z.boolean(),
  bytes: z.number(),
  /** Why its title, tags and notes cannot be read. */
  unreadableAnnotations: errorInfoSchema.optional(),
});
export type ListedRun = z.infer<typeof listedRunSchema>;

export const titleOf = ({ title, goal, id }: ListedRun): string => title || goal || id;

/** A common name matches the last part of a package. */
export const isApp = (app: string, name: string): boolean =>
  `.${app.toLowerCase()}`.endsWith(`.${name.toLowerCase()}`);

export function summarise(run: Run): RunSummary {
  const { id, goal, device, at } = run.start;
  // The start may name an activity, or give an everyday name for a package that the run has described since.
  const named = run.start.app?.split('/', 1) ?? [];
  const described = run.apps.map(({ app }) => app);
  return {
    id,
    goal,
    device: device.name,
    deviceId: device.id,
    simulated: device.simulated,
    apps: [...new Set([...described, ...named.filter((name) => !described.some((app) => isApp(app, name)))])],
    startedAt: at,
    steps: stepsOf(run).length,
    seconds: Math.max(0, Date.parse(run.lastAt) - Date.parse(at)) / 1000 || 0,
    outcome: run.ending?.outcome ?? null,
    reason: run.ending?.reason ?? '',
    crashed: run.crashed !== undefined,
    series: run.start.series,
    suite: run.start.suite,
    build: run.start.build ?? run.apps.filter((app) => app.version ?? app.build).map(formatApp)[0],
    spend: run.spend,
  };
}
