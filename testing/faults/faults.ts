import { setTimeout as sleep } from 'node:timers/promises';
import { uint32s } from '../../electron/practice/adb/channel';
import { SERVICES } from '../portals';
import { chunk, failWith } from '../scripted-model';

const ANSWERS_AND_ENDS = /^(shell,v2|exec:(?!logcat)|tcp:)(?!.*screenrecord)/;
const LONG_ANSWERS =
  /:(uiautomator dump \/dev|cat \S+xml|screencap|dumpsys|content query|am instrument .*Idle)/;

const awayMs = ({ share }) => 50 + share * 900;

/** Runs a service, and gives what it would have written. */
async function outputOf(service, channel) {
  const written = [];
  await service({ ...channel, write: (data) => written.push(data) });
  return Buffer.concat(written);
}

function stdoutOf(frames: Buffer) {
  const pieces = [];
  for (let at = 0; at < frames.length; at += 5 + frames.readUInt32LE(at + 1))
    if (frames[at] === 1) pieces.push(frames.subarray(at + 5, at + 5 + frames.readUInt32LE(at + 1)));
  return Buffer.concat(pieces);
}

/** The output of a command that exits with 0, in the framing that was asked for. */
const asSuccess = (name: string, data: Buffer) =>
  name.startsWith('shell,v2')
    ? Buffer.concat([Buffer.of(1), uint32s(data.length), data, Buffer.of(3, 1, 0, 0, 0, 0)])
    : data;

/** Puts a service in the place of the next commands that match. */
function replace({ device, fired }, pattern: RegExp, times: number, serve) {
  device.filters.push((name, real) => {
    if (!pattern.test(name) || times-- <= 0) return undefined;
    fired();
    return (channel) => serve(name, real, channel);
  });
}

const modelFault = (answer) => ({
  fits: ({ kind }) => kind === 'goal',
  isArmedAtOnce: true,
  inject({ model, fired }, plan) {
    let { times } = plan;
    model.faults.push((turn) => {
      if (turn < plan.turn || times-- <= 0) return undefined;
      fired();
      return (response, reply) => void answer(response, reply, plan);
    });
  },
});

function streamPartOf(response, reply: string, share: number) {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  return new Promise((resolve) =>
    response.write(chunk(reply.slice(0, Math.floor(reply.length * share))), resolve),
  );
}

/** Each is injected at its moment, and calls `fired` only once it has really struck. */
export const faults = {
  'unplugged for a moment': {
    inject({ device, fired, later }, plan) {
      device.setPlugged(false);
      later(awayMs(plan), () => device.setPlugged(true));
      fired();
    },
  },
  'unplugged for good': {
    inject({ device, fired }) {
      device.setPlugged(false);
      fired();
    },
  },
  'adb server restart': {
    inject({ device, fired, later }, plan) {
      device.setServerUp(false);
      later(awayMs(plan), () => device.setServerUp(true));
      fired();
    },
  },
  'Portal death': {
    fits: ({ phone }) => phone.portal !== undefined,
    inject({ device, fired, later }, plan) {
      const { settings } = device.phone.state;
      const service = settings[SERVICES];
      delete settings[SERVICES];
      device.cut(/^tcp:8080/);
      later(plan.times === Infinity ? Infinity : awayMs(plan), () => (settings[SERVICES] = service));
      fired();
    },
  },
  'scrcpy death': {
    fits: ({ phone }) => phone.scrcpy === true,
    inject({ device, fired }) {
      const kill = () => {
        if (device.cut(/scrcpy\.Server|^localabstract:/) > 0) fired();
        else device.events.once('request', kill);
      };
      kill();
    },
  },
  rotation: {
    fits: ({ task }) => task.fitsSideways === true,
    inject({ device: { phone, events }, fired }, { share }) {
      Object.assign(phone.state.settings, {
        'system/accelerometer_rotation': '0',
        'system/user_rotation': share < 0.5 ? '1' : '3',
      });
      // The launcher stays upright.
      const notice = () => (phone.display.rotation ? fired() : events.once('input', notice));
      notice();
    },
  },
  'dump never idle': {
    fits: ({ phone }) => !phone.portal && !phone.helper,
    inject: (world, { times }) =>
      replace(world, /:uiautomator dump/, times, async (name, _, { write }) => {
        await sleep(200);
        write(asSuccess(name, Buffer.from('ERROR: could not get idle state.\n')));
      }),
  },
  'output cut off': {
    inject: (world, { share, times }) =>
      replace(world, ANSWERS_AND_ENDS, Math.min(times, 3), async (_, real, channel) => {
        const whole = await outputOf(real, channel);
        channel.write(whole.subarray(0, whole.length * share));
      }),
  },
  'output cut short, exit code 0': {
    inject: (world, { share, times }) =>
      replace(world, LONG_ANSWERS, Math.min(times, 6), async (name, real, channel) => {
        const written = await outputOf(real, channel);
        const whole = name.startsWith('shell,v2') ? stdoutOf(written) : written;
        channel.write(asSuccess(name, whole.subarray(0, whole.length * share)));
      }),
  },
  'model timeout': {
    env: { TAPWARDEN_MODEL_TIMEOUT: '3' },
    ...modelFault((response, reply, { share }) => share > 0.5 && streamPartOf(response, reply, share)),
  },
  'model 429': modelFault((response) => failWith(429, 'Rate limit reached')('', response)),
  'model stream broken': modelFault(async (response, reply, { share, turn }) => {
    await streamPartOf(response, reply, share);
    if (turn % 2 === 0) response.destroy();
    else response.end();
  }),
  'full disk': {
    needsSmallDisk: true,
    inject({ disk, fired, later }, plan) {
      disk.fill(plan.turn);
      fired();
      later(plan.times === Infinity ? Infinity : awayMs(plan), disk.free);
    },
  },
  SIGKILL: {
    needsProcess: true,
    inject({ host, fired }) {
      if (!host.isRunning()) return;
      host.kill();
      fired();
    },
  },
};

export const faultNames = Object.keys(faults);
