import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import path from 'node:path';
import os from 'node:os';
import { DeviceTable, startAdbServer } from '../electron/practice/adb/adb-server';
import type { Service } from '../electron/practice/adb/channel';
import { servicesOf } from '../electron/practice/adb/services';
import { appById } from '../electron/practice/apps/installed';
import { Phone } from '../electron/practice/phone';
import { Interpreter } from '../electron/practice/shell/interpreter';
import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };

export const SERIAL = 'test-phone';

/** A practice phone behind an adb server's socket, with a record of what it was sent and room for faults. */
export async function startTestPhone(serial = SERIAL) {
  const phone = new Phone();
  const real = servicesOf(phone);
  const commands: string[] = [];
  const touches = [];
  const touch = phone.touch.bind(phone);
  phone.touch = (from, to, ms) => {
    touches.push(from);
    touch(from, to, ms);
  };
  /** Which fingers were on the glass after each event of one. */
  const fingers = [];
  const feel = phone.fingers.feel.bind(phone.fingers);
  phone.fingers.feel = (event, pointer, point) => {
    feel(event, pointer, point);
    fingers.push({ event, pointer, down: Object.fromEntries(phone.fingers.down) });
  };
  const faults: { pattern: RegExp; times: number; service: (name: string, real: Service) => Service }[] = [];

  const services = (name: string) => {
    const command = name.slice(name.indexOf(':') + 1);
    commands.push(command);
    const fault = faults.find(({ pattern, times }) => times > 0 && pattern.test(command));
    if (!fault) return real(name);
    fault.times--;
    return fault.service(name, real(name));
  };
  const deviceTable = new DeviceTable([{ serial, state: 'device', services }]);
  const listener = await startAdbServer(deviceTable);
  /** Keeps the snapshot helper off this phone, as Xiaomi does, so that the Portal or uiautomator reads it. */
  function withoutHelper() {
    phone.profile = { ...phone.profile, refusesInstalls: true };
    delete phone.state.installed[helperBuild.package];
  }
  function intercept(pattern: RegExp, service, times = Infinity) {
    // A scripted dump would never be asked for on a phone that has the helper.
    if (pattern.test('uiautomator dump /dev/tty') && !pattern.test('true')) withoutHelper();
    faults.push({ pattern, times, service });
  }

  // The computer has no scrcpy server file until a test says so.
  const scrcpyFile = path.join(os.tmpdir(), `tapwarden-scrcpy-${randomUUID()}`);

  return {
    withScrcpy: () => writeFileSync(scrcpyFile, 'scrcpy'),
    withoutHelper,
    phone,
    deviceTable,
    services,
    commands,
    /** Where fingers have landed, by whichever route. */
    touches,
    fingers,
    /** The page in front. */
    page: () => ({ app: phone.state.front, ...phone.state.tasks[phone.state.front]?.at(-1) }),
    port: listener.port,
    // With no adb to be found, nothing starts a real server on this port once the test has closed it.
    // With a scrcpy server named, none is downloaded.
    env: {
      ADB_SERVER_SOCKET: `tcp:127.0.0.1:${listener.port}`,
      ADB_PATH: '/nowhere/adb',
      SCRCPY_SERVER_PATH: scrcpyFile,
      SCRCPY_SERVER_VERSION: '3.3.3',
    },
    close: () => (rmSync(scrcpyFile, { force: true }), listener.close()),
    intercept,
    /** The commands that change something. */
    inputs: () => commands.filter((command) => /^(input |am (?!instrument|get-current-user))/.test(command)),
    open: (app: string) => phone.launch(appById(app), true),
    setState: (state?: string) => deviceTable.replace(state ? [{ serial, state, services }] : []),

    /** Answers matching commands with this output, in the framing that was asked for. */
    answer(
      pattern: RegExp,
      output: string | Buffer | ((command: string) => string | Promise<string>),
      { times = Infinity, exitCode = 0 } = {},
    ) {
      const service =
        (name) =>
        async ({ write }) => {
          const data = Buffer.from(
            typeof output === 'function' ? await output(name.slice(name.indexOf(':') + 1)) : output,
          );
          if (!name.startsWith('shell,v2')) return write(data);
          const header = Buffer.of(1, 0, 0, 0, 0);
          header.writeUInt32LE(data.length, 1);
          write(Buffer.concat([header, data, Buffer.of(3, 1, 0, 0, 0, exitCode)]));
        };
      intercept(pattern, service, times);
    },

    /** Never answers the next matching command. */
    hang(pattern: RegExp) {
      const seen = { started: false, hungUp: false };
      const service =
        () =>
        async ({ hangUp, input }) => {
          seen.started = true;
          await Promise.race([once(hangUp, 'abort'), input.take(Infinity).catch(() => undefined)]);
          seen.hungUp = true;
        };
      intercept(pattern, service, 1);
      return seen;
    },

    /** Runs a command on the phone itself, as a person holding it might. */
    async shell(script: string) {
      const [stdout, stderr] = [[], []];
      const shell = new Interpreter({ phone, terminal: false, hangUp: new AbortController().signal });
      const exitCode = await shell.run(script, {
        stdout: (data) => stdout.push(data),
        stderr: (data) => stderr.push(data),
      });
      return { stdout: String(Buffer.concat(stdout)), stderr: String(Buffer.concat(stderr)), exitCode };
    },
  };
}
