import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stopped } from '#shared/errors';
import { start, startCli } from '../../../../testing/processes';
import { find, lacks } from '../../../../testing/requirements';
import { rig } from '../../../../testing/rig';
import { SERIAL } from '../../../../testing/test-phone';

const signal = new AbortController().signal;
const REFUSAL =
  '[server] ERROR: Injecting input events requires the caller to have the INJECT_EVENTS permission.\n';

async function withScrcpy(options = {}) {
  const setup = await rig(options);
  setup.device.withScrcpy();
  setup.device.open('com.android.contacts');
  const android = await setup.services.devices.open(SERIAL, signal);
  return { ...setup, android, ...(await setup.hand()) };
}

/** Gives the test the server's own stream, to print on it or to end it. */
function serversOf(device) {
  const servers = [];
  device.intercept(/^CLASSPATH/, (_, real) => (channel) => {
    const death = new AbortController();
    channel.hangUp.addEventListener('abort', () => death.abort());
    servers.push({
      print: (text) => channel.write(Buffer.from(text)),
      kill: () => death.abort(),
      ended: death.signal,
    });
    return real({ ...channel, hangUp: death.signal });
  });
  return servers;
}

/** A control socket that answers the handshake, and then hands each message's type to `heard` and does nothing. */
function deaf(device, heard) {
  device.intercept(
    /^scrcpy_/,
    (_, real) =>
      real &&
      (async ({ input, write }) => {
        write(Buffer.alloc(65));
        for (;;) heard((await input.take(32))[1]);
      }),
  );
}

describe('input', () => {
  it('is tried through input, and then as root, when Android refuses the server', async () => {
    const { act, device, android } = await withScrcpy();
    const servers = serversOf(device);
    deaf(device, () => servers[0].print(REFUSAL));
    device.answer(/^input/, 'java.lang.SecurityException: requires the INJECT_EVENTS permission\n', {
      exitCode: 1,
    });
    await expect(act({ action: 'tap', text: 'Bank' })).rejects.toMatchObject({
      code: 'INPUT_REFUSED',
      next: expect.stringContaining('Security settings'),
    });
    expect(android.backends.input).toMatchObject({
      name: 'input',
      fallback: expect.stringContaining('INJECT_EVENTS'),
    });

    device.answer(/^su -c /, async (command) =>
      command === 'su -c id' ? 'uid=0' : (await device.shell(command.replace('su', 'sh'))).stdout,
    );
    await act({ action: 'tap', text: 'Bank' });
    expect([device.page().subject, device.touches.length]).toEqual(['Bank', 1]);
  });

  it('is not called a success when a refusal comes later', async () => {
    const { act, device } = await withScrcpy();
    const servers = serversOf(device);
    let messages = 0;
    deaf(device, () => ++messages > 2 && servers[0].print(REFUSAL));
    await act({ action: 'tap', text: 'Bank' });
    await expect(act({ action: 'tap', text: 'Bank' })).rejects.toMatchObject({ code: 'INPUT_REFUSED' });
  });

  it('takes the finger off without a tap when a hold is stopped', async () => {
    const { begin, device } = await withScrcpy({
      replies: [{ action: 'long_press', text: 'Bank', duration_ms: 30_000 }],
    });
    const actions = [];
    deaf(device, (action) => actions.push(action));
    const { control, finished } = await begin('Hold');
    await expect.poll(() => actions.length).toBeGreaterThan(1);
    control.abort(stopped('Stop'));
    await finished;
    // The server forgets the finger only at an up, which after the cancel is no tap.
    await expect.poll(() => [...new Set(actions)]).toEqual([0, 2, 3, 1]);
  });

  it('is not sent again when the server dies under it, and the next action starts another server', async () => {
    const { act, device, android } = await withScrcpy();
    const servers = serversOf(device);
    const { input } = await android.connect(signal);
    const hold = android.input.swipe({ x: 500, y: 1100 }, { x: 500, y: 1100 }, 30_000, signal);
    await expect.poll(() => device.fingers).not.toEqual([]);
    servers[0].kill();
    await expect(hold).rejects.toMatchObject({ code: 'ACTION_INTERRUPTED' });
    await act({ action: 'tap', text: 'Bank' });
    expect([input.name, servers.length, device.touches.length, device.inputs()]).toEqual([
      'scrcpy',
      2,
      1,
      [],
    ]);
  });

  it("goes through input, with the server's own words, when the server will not start", async () => {
    const { act, device, android } = await withScrcpy();
    device.answer(
      /^CLASSPATH/,
      '[server] ERROR: Permission Denial: package=android does not belong to uid=2000\n',
    );
    await act({ action: 'tap', text: 'Bank' });
    expect(device.page().subject).toBe('Bank');
    expect(android.backends.picture).toMatchObject({
      name: 'screenshots',
      fallback: expect.stringContaining('Permission Denial'),
    });
  });
});

describe('the clipboard', () => {
  it('is set, read and filled from the screen, and a secret is kept off it', async () => {
    const { cli, device } = await withScrcpy({ env: { TAPWARDEN_SECRET_PIN: '4711' } });
    expect((await cli('clipboard-get', '--json')).json().text).toBe('');
    await cli('clipboard-set', 'é\n"$x"');
    expect([device.phone.state.clipboard, (await cli('clipboard-get')).stdout]).toEqual([
      'é\n"$x"',
      'é\n"$x"\n',
    ]);
    await cli('copy-visible-text', 'ba');
    expect((await cli('clipboard-set', '${secret.PIN}')).code).toBe(1);
    expect(device.phone.state.clipboard).toBe('Bakery\nBank\nBarber');
  });

  it('says that it needs scrcpy, where cmd clipboard would pretend', async () => {
    const { cli } = await rig();
    expect(await cli('clipboard-set', 'x')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/CLIPBOARD_UNAVAILABLE.*SCRCPY_SERVER_PATH/),
    });
  });

  it.skipIf(lacks('restoring the clipboard after a signal', 'POSIX signals')).each([
    ['Stop', 'SIGINT', undefined, 'mine'],
    ['a crash of ours', 'SIGKILL', undefined, 'mine'],
    ['a crash of ours, unless the person has copied something since', 'SIGKILL', 'newer', 'newer'],
  ])('is put back after %s', async (_, death, copied, expected) => {
    const { env, cli, device } = await withScrcpy();
    const { state } = device.phone;
    state.clipboard = 'mine';
    let isHeld = false;
    device.intercept(
      /^uiautomator/,
      (__, real) => (channel) =>
        (isHeld ||= state.clipboard === 'é') && state.clipboard === 'é'
          ? once(channel.hangUp, 'abort')
          : real(channel),
    );
    const typing = startCli(['type', '--id', 'search', 'é'], env);
    await expect.poll(() => isHeld).toBe(true);
    await typing.stop(death);
    state.clipboard = copied ?? state.clipboard;
    if (death === 'SIGKILL') await cli('snapshot');
    expect([state.clipboard, device.phone.files.list('/data/local/tmp')]).toEqual([expected, []]);
  });
});

describe.skipIf(lacks('H.264 and MP4 through a decoder that we did not write', 'ffmpeg'))('video', () => {
  /** The colour of the last frame near its bottom right corner. */
  async function decoded(args, input = '') {
    const filter = ['-vf', 'crop=2:2:iw-8:ih-8', '-vsync', '0', '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
    const { bytes, stderr } = await start(find.ffmpeg(), [...args, ...filter], {}, input).ended;
    return { size: /Video: h264.*, (\d+x\d+)/.exec(stderr)[1], colour: [...bytes.subarray(-3)], stderr };
  }
  const near = (...colour) => colour.map((value) => expect.closeTo(value, -1));

  it('follows the screen and its rotation, and ends the server when nobody watches', async () => {
    const { android, device } = await withScrcpy();
    const servers = serversOf(device);
    const streams = [];
    for await (const { type, data } of android.video.mirror(signal)) {
      if (type === 'configuration') streams.push([]);
      streams.at(-1).push(data);
      if (type === 'data' && streams.length === 2) break;
      await device.shell(
        'settings put system accelerometer_rotation 0; settings put system user_rotation 1; settings put secure ui_night_mode 2',
      );
    }
    const [upright, turned] = await Promise.all(
      streams.map((stream) => decoded(['-f', 'h264', '-i', '-'], Buffer.concat(stream))),
    );
    expect(upright).toMatchObject({
      size: '576x1280',
      colour: near(0xf8, 0xf9, 0xfe),
      stderr: expect.not.stringMatching(/error|corrupt/i),
    });
    expect(turned).toMatchObject({ size: '1280x576', colour: near(0x11, 0x13, 0x18) });
    await expect.poll(() => servers.map(({ ended }) => ended.aborted)).toEqual([false, true]);
  });

  it('is recorded to an MP4, and nothing stays on the phone', async () => {
    const { cli, device, home } = await withScrcpy();
    const file = path.join(home, 'a b.mp4');
    expect((await cli('record-screen', file, '--duration-ms', '1000')).stdout).toBe(`${file}\n`);
    expect(await decoded(['-i', file])).toMatchObject({
      colour: near(0xf8, 0xf9, 0xfe),
      stderr: expect.stringContaining('Duration: 00:00:01.00'),
    });
    expect(device.phone.files.list('/data/local/tmp')).toEqual([]);
  });
});

describe('the server file', () => {
  async function downloading(bytes) {
    let requests = 0;
    const server = createServer((_, response) => response.end(bytes, () => requests++));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const setup = await rig({
      env: { SCRCPY_SERVER_PATH: '', SCRCPY_SERVER_URL: `http://127.0.0.1:${server.address().port}/` },
    });
    return {
      ...setup,
      requests: () => requests,
      input: async () => (await setup.cli('ping', '--json')).json().routes.input,
    };
  }

  it.skipIf(lacks('fetching the scrcpy server', 'the official scrcpy server in SCRCPY_SERVER_PATH'))(
    'is fetched once, and pushed before every start',
    async () => {
      const official = readFileSync(process.env.SCRCPY_SERVER_PATH);
      const { device, input, requests } = await downloading(official);
      const pushed = [];
      device.intercept(/^CLASSPATH/, (name, real) => {
        const file = /CLASSPATH=(\S+)/.exec(name)[1];
        pushed.push(device.phone.files.read(file).equals(official));
        return real;
      });
      expect([await input(), await input(), pushed, requests()]).toEqual([
        { name: 'scrcpy' },
        { name: 'scrcpy' },
        [true, true],
        1,
      ]);
    },
  );

  it('is never kept or run if its hash is another, and is not asked for again at once', async () => {
    const { device, input, requests, home } = await downloading('<html>Sign in to this network</html>');
    expect([(await input()).fallback, (await input()).name, requests()]).toEqual([
      expect.stringContaining('hash'),
      'input',
      1,
    ]);
    expect([existsSync(path.join(home, 'scrcpy-server')), device.commands.join()]).toEqual([
      false,
      expect.not.stringContaining('CLASSPATH'),
    ]);
  });

  it('may be a build of your own if you state its version, and is removed if it does not start', async () => {
    const { env, device, home } = await rig();
    const own = { ...env, SCRCPY_SERVER_PATH: path.join(home, 'own.jar') };
    writeFileSync(own.SCRCPY_SERVER_PATH, 'PK');
    const reason = async (extra) =>
      (await startCli(['ping', '--json'], { ...own, ...extra }).ended).json().routes.input.fallback;
    expect(await reason({ SCRCPY_SERVER_VERSION: '' })).toContain('not the official');
    expect(await reason({ SCRCPY_SERVER_VERSION: '3.3.1' })).toContain('does not match the client (3.3.1)');
    expect(device.phone.files.list('/data/local/tmp')).toEqual([]);
  });
});
