import { z } from 'zod';
import { centreOf, type Point } from '#shared/geometry';
import { screenrecord } from '../video/recorder';
import { elementOf, elementRoutes, typeText } from './element-routes';
import { extensions } from './extensions';
import { type IPhone, SCALE } from './iphone';
import { argumentsOf, type Command, ProtocolError, type Routes } from './protocol';
import { applicationOf, rectOf, sourceOf } from './source';

const VIDEO_FILE = '/data/local/tmp/recording.mp4';

const stepSchema = z.object({
  type: z.string(),
  x: z.number().default(0),
  y: z.number().default(0),
  duration: z.number().default(0),
  value: z.string().default(''),
  origin: z.union([z.string(), z.record(z.string(), z.string())]).default('viewport'),
});
type Step = z.infer<typeof stepSchema>;

/** One finger, whose places are in points. */
function moveFinger(command: Command, steps: Step[]): void {
  let [at, elapsedMs]: [Point, number] = [{ x: 0, y: 0 }, 0];
  let from: Point | undefined;
  for (const { type, x, y, duration, origin } of steps) {
    elapsedMs += duration;
    if (type === 'pointerMove') {
      const start =
        typeof origin !== 'string'
          ? centreOf(elementOf(command, Object.values(origin)[0]).bounds)
          : origin === 'pointer'
            ? at
            : { x: 0, y: 0 };
      at = { x: start.x + x * SCALE, y: start.y + y * SCALE };
    }
    if (type === 'pointerDown') [from, elapsedMs] = [at, 0];
    if (type === 'pointerUp' && from) command.phone.touch(from, at, elapsedMs);
  }
}

function performActions(command: Command): void {
  const { actions } = argumentsOf(
    { actions: z.array(z.object({ type: z.string(), actions: z.array(stepSchema) })) },
    command.body,
  );
  const fingers = actions.filter(({ type }) => type === 'pointer');
  // Several fingers are a gesture, which no practice app uses.
  if (fingers.length === 1) moveFinger(command, fingers[0]?.actions ?? []);
  for (const { type, value } of actions.flatMap((source) => source.actions))
    if (type === 'keyDown') typeText(command.phone, value);
}

function execute({ phone, body }: Command): unknown {
  const { script, args } = argumentsOf({ script: z.string(), args: z.array(z.unknown()).default([]) }, body);
  const name = /^mobile: *(\w+)$/.exec(script)?.[1] ?? '';
  const extension = Object.hasOwn(extensions, name) ? extensions[name] : undefined;
  if (extension) return extension(phone, args[0] ?? {});
  throw new ProtocolError('unknown method', `Unsupported execute method '${script}'.`);
}

function rotate(phone: IPhone, turns: number): void {
  Object.assign(phone.state.settings, {
    'system/accelerometer_rotation': '0',
    'system/user_rotation': String(turns),
  });
  if (phone.display.rotation === turns) return;
  phone.state.settings['system/user_rotation'] = '0';
  throw new ProtocolError('invalid element state', 'Rotation not supported.');
}

const turnsOf = (angle: number): number => ((360 - angle) % 360) / 90;

/** The commands of a session. */
export const routes: Routes = {
  ...elementRoutes,
  'GET timeouts': () => ({ implicit: 0 }),
  'POST timeouts': () => undefined,
  'GET source': ({ phone }) => sourceOf(applicationOf(phone)),
  'GET screenshot': ({ phone }) => phone.screenshot().then((png) => png.toString('base64')),
  'GET window/rect': ({ phone }) => rectOf(applicationOf(phone).bounds),
  'POST actions': performActions,
  'DELETE actions': () => undefined,
  'POST execute/sync': execute,
  'GET rotation': ({ phone }) => ({ x: 0, y: 0, z: (360 - phone.display.rotation * 90) % 360 }),
  'POST rotation': ({ phone, body }) =>
    rotate(phone, turnsOf(argumentsOf({ z: z.literal([0, 90, 180, 270]) }, body).z)),
  'GET orientation': ({ phone }) => (phone.display.rotation % 2 === 0 ? 'PORTRAIT' : 'LANDSCAPE'),
  'POST orientation': ({ phone, body }) =>
    rotate(
      phone,
      Number(
        argumentsOf({ orientation: z.enum(['PORTRAIT', 'LANDSCAPE']) }, body).orientation === 'LANDSCAPE',
      ),
    ),
  'GET se/log/types': () => ['syslog', 'crashlog'],
  'POST se/log': ({ phone, body }) => {
    const { type } = argumentsOf({ type: z.enum(['syslog', 'crashlog']) }, body);
    return (type === 'crashlog' ? phone.reports.splice(0) : []).map((message) => ({
      timestamp: Date.now(),
      level: 'ALL',
      message,
    }));
  },
  'POST appium/start_recording_screen': ({ phone, session }) => {
    session.recording?.end.abort();
    const end = new AbortController();
    const withoutShell = {
      stdin: Buffer.alloc(0),
      variables: new Map<string, string>(),
      terminal: false,
      write: () => undefined,
    };
    session.recording = {
      end,
      file: screenrecord({ ...withoutShell, args: [VIDEO_FILE], phone, hangUp: end.signal }),
    };
  },
  'POST appium/stop_recording_screen': async ({ phone, session }) => {
    const { recording } = session;
    session.recording = undefined;
    recording?.end.abort();
    return (await recording?.file) ? phone.files.read(VIDEO_FILE).toString('base64') : '';
  },
};
