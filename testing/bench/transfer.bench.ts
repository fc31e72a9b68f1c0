import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { expect, it, onTestFinished } from 'vitest';
import { uint32s } from '../../electron/practice/adb/channel';
import { agentOverHttp } from '../mcp';
import { startCli } from '../processes';
import { rig } from '../rig';
import { callerOf } from '../served';
import { SERIAL } from '../test-phone';
import { rounded, verdict } from './figures';

const CHUNK = Buffer.alloc(64 * 1024, 7);
const MAX_GROWTH_MB = 100;

/** A phone's storage that only counts, since the practice phone's own holds 256 MB. */
const bottomless =
  (stored) =>
  () =>
  async ({ input, write }) => {
    for (;;) {
      const header = await input.take(8);
      const [id, value] = [header.toString('latin1', 0, 4), header.readUInt32LE(4)];
      if (id !== 'DONE') await input.take(value);
      if (id === 'SEND') stored.bytes = 0;
      if (id === 'DATA') stored.bytes += value;
      if (id === 'DONE') write(Buffer.from('OKAY\0\0\0\0'));
      if (id === 'STAT') write(Buffer.concat([Buffer.from('STAT'), uint32s(0o100644, 0, 0)]));
      if (id !== 'RECV') continue;
      const piece = Buffer.concat([Buffer.from('DATA'), uint32s(CHUNK.length), CHUNK]);
      for (let sent = 0; sent < stored.bytes; sent += CHUNK.length) write(piece);
      write(Buffer.from('DONE\0\0\0\0'));
    }
  };

it.runIf(process.platform === 'linux')(
  'a file of 2 GB, from a client to the phone and back',
  { timeout: 600_000 },
  async () => {
    const { env, device } = await rig({
      settings: { agents: { http: true, port: 0 }, builtInRules: { files: 'allow' } },
    });
    const stored = { bytes: 0 };
    device.intercept(/^$/, bottomless(stored));
    const app = startCli(['serve', '--json'], env);
    onTestFinished(() => app.stop());
    const ask = await callerOf(app);
    const { token } = await ask('agents.add', { name: 'Bench', devices: [SERIAL] });
    const [{ url }, headers] = [await ask('agents.read'), { Authorization: `Bearer ${token}` }];
    const { call } = await agentOverHttp({ url, headers });

    /** Gives the app's peak memory so far, in MB. */
    async function roundTrip(bytes: number) {
      const upload = request(new URL('/blobs', url), { method: 'POST', headers });
      const answered = new Promise((resolve) => upload.on('response', resolve));
      await pipeline(Array(bytes / CHUNK.length).fill(CHUNK), upload);
      const { id } = await json(await answered);
      const patience = { timeout: 300_000 };
      await call('push', { local: `blob:${id}`, remote: '/sdcard/big' }, patience);
      const { text } = await call('pull', { remote: '/sdcard/big', local: 'blob:new' }, patience);
      let back = 0;
      for await (const { length } of (
        await fetch(new URL(`/blobs/${/blob:([\w-]{36})/.exec(text)[1]}`, url), { headers })
      ).body)
        back += length;
      expect([stored.bytes, back]).toEqual([bytes, bytes]);
      return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${app.pid}/status`, 'utf8'))[1]) / 1024;
    }
    const [small, large] = [await roundTrip(128 * 1024 ** 2), await roundTrip(2 * 1024 ** 3)];
    const result = `${rounded(large)} MB, against ${rounded(small)} MB for a file of 128 MB`;
    console.table([
      {
        measure: 'Peak memory',
        target: 'constant',
        result,
        verdict: verdict(large - small < MAX_GROWTH_MB),
      },
    ]);
    expect(large - small).toBeLessThan(MAX_GROWTH_MB);
  },
);
