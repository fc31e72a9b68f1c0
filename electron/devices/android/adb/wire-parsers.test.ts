import { ScrcpyControlMessageSerializer, ScrcpyOptions3_3_3 } from '@yume-chan/scrcpy';
import fc from 'fast-check';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { anyText, damagedBytes, forAll, unlessRefused } from '../../../../testing/fuzz';
import { SERIAL, startTestPhone } from '../../../../testing/test-phone';
import { startAdbd } from '../../../practice/adb/adbd';
import { ByteReader, uint32s } from '../../../practice/adb/channel';
import { listen } from '../../../practice/adb/listen';
import { serveHttp } from '../../../practice/portal/http';
import { serveControl } from '../../../practice/scrcpy/control';
import { AdbServer } from './server';
import { Shell } from './shell';
import { Sync } from './sync';

const { signal } = new AbortController();
const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const counted = (text) => Buffer.byteLength(text).toString(16).padStart(4, '0') + text;
const packet = (id, data) => bytesOf([id], uint32s(Buffer.from(data).length), data);
const someBytes = fc.uint8Array({ maxLength: 40 });
const serverAt = (port) => new AdbServer({ host: '127.0.0.1', port, binaries: [] });

async function phone() {
  const device = await startTestPhone();
  onTestFinished(device.close);
  return { device, shell: new Shell(serverAt(device.port), SERIAL) };
}

/** Sends `answer.bytes` in two pieces, as a network may, and hangs up. */
const sending =
  (answer) =>
  async ({ write }) => {
    const { bytes, cut = 0 } = answer;
    write(bytes.subarray(0, cut));
    await setImmediate();
    write(bytes.subarray(cut));
  };

describe('what adb sends', () => {
  it('any list of devices is read back, and a damaged answer gives a list or a refusal', async () => {
    const answer = {};
    const listener = await listen(0, (channel) =>
      channel.input.take(16).then(() => sending(answer)(channel)),
    );
    onTestFinished(listener.close);
    const name = fc.stringMatching(/^[\w.:() é-]{1,20}$/);
    await forAll(
      fc.tuple(fc.array(fc.record({ serial: name, state: name })), fc.nat(30)),
      async ([devices, cut]) => {
        const list = devices.map(({ serial, state }) => `${serial}\t${state}\n`).join('');
        Object.assign(answer, { bytes: bytesOf('OKAY', counted(list)), cut });
        expect(await serverAt(listener.port).devices(signal)).toEqual(devices);
      },
      20,
    );
    await forAll(
      damagedBytes(bytesOf('OKAY', counted('a\tdevice\n')), bytesOf('FAIL', counted('no'))),
      async (bytes) => {
        answer.bytes = bytes;
        expect((await unlessRefused(() => serverAt(listener.port).devices(signal))) ?? []).toBeInstanceOf(
          Array,
        );
      },
      80,
    );
  });

  it("a command's streams are told apart, and an answer that is cut short is never taken for whole", async () => {
    const { device, shell } = await phone();
    const answer = {};
    device.intercept(/^tool$/, () => sending(answer));
    const run = () => shell.run(['tool'], { signal });
    await forAll(
      fc.tuple(fc.array(fc.tuple(fc.constantFrom(1, 2), someBytes)), fc.nat(255), fc.nat(60)),
      async ([packets, exitCode, cut]) => {
        const stream = (wanted) => bytesOf(...packets.flatMap(([id, data]) => (id === wanted ? [data] : [])));
        const bytes = bytesOf(...packets.map(([id, data]) => packet(id, data)), packet(3, [exitCode]));
        Object.assign(answer, { bytes, cut });
        expect(await run()).toMatchObject({ stdout: stream(1), stderr: String(stream(2)), exitCode });
        answer.bytes = bytes.subarray(0, cut % bytes.length);
        await expect(run()).rejects.toMatchObject({ code: 'ADB_OFFLINE' });
      },
      25,
    );
    await forAll(
      damagedBytes(bytesOf(packet(1, 'out'), packet(2, 'err'), packet(3, [0]))),
      (bytes) => unlessRefused(() => ((answer.bytes = bytes), run())),
      40,
    );
  });

  const received = async (sync, file) => Buffer.concat(await Readable.from(sync.receive(file)).toArray());

  it('any file comes back as it was sent, under any name', async () => {
    const { shell } = await phone();
    const names = anyText.map((text) => `a${text.replace(/[/\0]/g, '')}`);
    await forAll(
      fc.tuple(names, someBytes, fc.constantFrom(0, 1, 65_536, 65_537)),
      ([name, pattern, size]) =>
        Sync.use(shell, signal, async (sync) => {
          const content = Buffer.alloc(size, bytesOf(pattern, 'x'));
          await sync.sendBytes(`/sdcard/${name}`, content);
          expect((await received(sync, `/sdcard/${name}`)).equals(content)).toBe(true);
          expect(await sync.list('/sdcard')).toContainEqual({ name, kind: 'file' });
        }),
      15,
    );
  });

  it.each([
    ['a file', (sync) => received(sync, '/a'), bytesOf('DATA', uint32s(3), 'abc', 'DONE', uint32s(0))],
    [
      'a folder',
      (sync) => sync.list('/a'),
      bytesOf('DENT', uint32s(0o100644, 3, 0, 1), 'b', 'DONE', uint32s(0, 0, 0, 0)),
    ],
    ['an upload', (sync) => sync.sendBytes('/a', bytesOf('b')).then(() => true), bytesOf('OKAY', uint32s(0))],
  ])('a damaged answer about %s is refused unless its end is intact', async (_, ask, whole) => {
    const { device, shell } = await phone();
    const answer = {};
    device.intercept(/^$/, () => (channel) => channel.input.take(8).then(() => sending(answer)(channel)));
    await forAll(
      damagedBytes(whole),
      async (bytes) => {
        answer.bytes = bytes;
        const result = await unlessRefused(() => Sync.use(shell, signal, ask));
        if (result) expect(bytes.toString('latin1')).toMatch(/DONE|OKAY/);
      },
      30,
    );
  });
});

describe('what the practice phone is sent', () => {
  const messages = new ScrcpyControlMessageSerializer(new ScrcpyOptions3_3_3({ video: false }));
  const setClipboard = (content) => messages.setClipboard({ sequence: 0n, paste: false, content });

  /** Serves these bytes, which may end in the middle of a request. */
  async function fed(service, bytes) {
    const input = new ByteReader(Readable.from([Buffer.from(bytes)])[Symbol.asyncIterator]());
    await service({ input, write: () => undefined, hangUp: signal }).catch((error) =>
      expect(error.message).toBe('The stream has ended.'),
    );
  }

  it("scrcpy's messages carry any text, and damaged ones only end the connection", async () => {
    const { phone: practice } = (await phone()).device;
    const control = (channel) => serveControl(practice, channel, { repliesToReads: true });
    await forAll(
      anyText,
      async (text) => {
        await fed(control, setClipboard(text));
        expect(practice.state.clipboard).toBe(text);
      },
      30,
    );
    const key = messages.injectKeyCode({ action: 1, keyCode: 4, repeat: 0, metaState: 0 });
    const touch = (action) => bytesOf([2, action], Buffer.alloc(30));
    await forAll(
      damagedBytes(
        bytesOf(key, messages.injectText('a'), setClipboard('b'), [8, 0]),
        bytesOf(touch(0), touch(1)),
      ),
      (bytes) => fed(control, bytes),
    );
  });

  it('damaged transfers and HTTP requests only end the connection', async () => {
    const { device } = await phone();
    const request = (id, text) => bytesOf(id, uint32s(text.length), text);
    const transfer = bytesOf(
      ...[request('SEND', '/sdcard/a,33188'), request('DATA', 'abc'), request('DONE', '')],
      ...[request('STAT', '/sdcard/a'), request('RECV', '/sdcard/a'), request('LIST', '/sdcard')],
    );
    await forAll(damagedBytes(transfer), (bytes) => fed(device.services('sync:'), bytes));
    await forAll(
      damagedBytes(bytesOf('POST /a HTTP/1.1\r\nContent-Length: 7\r\n\r\n{"a":1}')),
      (bytes) => fed((channel) => serveHttp(channel, async () => ({})), bytes),
      60,
    );
  });

  it('both of its doors hang up on damaged requests, and it goes on answering', async () => {
    const { device, shell } = await phone();
    const listener = await startAdbd(device.services);
    onTestFinished(listener.close);
    const message = (name, payload) =>
      bytesOf(name, uint32s(1, 4096, payload.length, 0, ~Buffer.from(name).readUInt32LE()), payload);
    for (const [port, whole] of [
      [device.port, bytesOf(counted(`host:transport:${SERIAL}`), counted('shell:echo a'))],
      [
        listener.port,
        bytesOf(message('CNXN', 'host::'), message('OPEN', 'shell:echo a\0'), message('CLSE', '')),
      ],
    ]) {
      await forAll(
        damagedBytes(whole),
        (bytes) => once(connect(port, '127.0.0.1').end(bytes).resume(), 'close'),
        40,
      );
    }
    expect((await shell.run(['echo', 'here'], { signal })).output).toBe('here\n');
  });
});
