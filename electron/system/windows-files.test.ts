import { expect, it } from 'vitest';
import { retryOnBusy } from './atomic-write';
import { isUsablePath } from './file-names';

it.each(['nul', 'shots/CON.png', 'com1 .txt', 'a:stream', 'end.', 'what?'])(
  'Windows cannot have %s',
  (name) => {
    expect([isUsablePath(name, 'win32'), isUsablePath(name, 'linux')]).toEqual([false, true]);
  },
);

it.each(['console.png', 'Grüße 日本語.yaml', 'a b\\c.txt', '.hidden'])('Windows can have %s', (name) => {
  expect(isUsablePath(name, 'win32')).toBe(true);
});

it('waits on Windows for a file that another program holds, and for nothing else', async () => {
  const failing =
    (...codes) =>
    async () => {
      if (codes.length > 0) throw Object.assign(new Error(), { code: codes.shift() });
    };
  await expect(retryOnBusy(failing('EPERM', 'EBUSY'), 'win32')).resolves.toBeUndefined();
  await expect(retryOnBusy(failing('ENOSPC'), 'win32')).rejects.toMatchObject({ code: 'ENOSPC' });
  await expect(retryOnBusy(failing('EPERM'), 'linux')).rejects.toMatchObject({ code: 'EPERM' });
});
