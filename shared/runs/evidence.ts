import { z } from 'zod';

/** How much of a run is kept beside its log. */
export const recordingLevelSchema = z.enum(['none', 'step', 'action']);
export type RecordingLevel = z.infer<typeof recordingLevelSchema>;

export const logLevels = ['V', 'D', 'I', 'W', 'E', 'F'] as const;

export const logLineSchema = z.object({
  /** By the device's clock, as it printed it. */
  time: z.string(),
  pid: z.int(),
  level: z.enum(logLevels),
  tag: z.string(),
  text: z.string(),
  /** Set if the app under test wrote it. */
  ofApp: z.boolean().optional(),
});
export type LogLine = z.infer<typeof logLineSchema>;

export const crashSchema = z.object({
  kind: z.enum(['java', 'native', 'anr', 'script', 'http']),
  app: z.string(),
  /** The exception, the signal, or what the app did not respond to. */
  headline: z.string(),
  stack: z.string(),
});
export type Crash = z.infer<typeof crashSchema>;

const commandActions: Record<Crash['kind'], string> = {
  java: 'crashed',
  native: 'crashed in native code',
  anr: 'stopped responding',
  script: 'threw an uncaught error',
  http: 'answered with a server error',
};
export const formatCrash = ({ kind, app, headline }: Crash): string =>
  `${app} ${commandActions[kind]}: ${headline}`;

export const systemSchema = z.object({
  /** Such as "Android 15 (API 35)". */
  os: z.string(),
  maker: z.string().optional(),
  build: z.string().optional(),
  locale: z.string().optional(),
  /** Dots per inch, of which 160 make a dp one pixel. */
  density: z.number().optional(),
});
export type System = z.infer<typeof systemSchema>;

export const appVersionSchema = z.object({
  app: z.string(),
  /** Missing if the device did not report it. */
  version: z.string().optional(),
  build: z.string().optional(),
});
export type AppVersion = z.infer<typeof appVersionSchema>;

export const formatApp = ({ app, version, build }: AppVersion): string =>
  [app, version, build && `(${build})`].filter(Boolean).join(' ');
