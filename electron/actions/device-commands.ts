import { Readable } from 'node:stream';
import type { deviceActions } from '../../shared/actions/device-actions';
import { routesInWords } from '../../shared/devices';
import { TapwardenError } from '../../shared/errors';
import { count } from '../../shared/words';
import type { Transferred } from '../devices/device';
import type { Effect, Executor } from './executor';

const copied = (total: Transferred): Effect => ({
  output: {
    text: `Copied ${count(total.files, 'file')}, ${count(total.bytes, 'byte')}, to ${total.path}\n`,
    data: { ...total },
  },
});

export const deviceExecutors: { [Name in keyof typeof deviceActions]: Executor<Name> } = {
  push: async ({ local, remote }, { device, signal, hostPath, onProgress }) =>
    copied(await device.files.push(await hostPath(local), remote, { signal, onProgress })),
  pull: async ({ remote, local = '.' }, { device, signal, hostPath, onProgress }) =>
    copied(await device.files.pull(remote, await hostPath(local), { signal, onProgress })),
  shell: async ({ command, input, root, root_mode }, { device, signal, stdin }) => {
    const result = await device.runCommand(command, {
      signal,
      rootMode: root_mode ?? (root ? 'required' : undefined),
      stdin: input === undefined ? stdin && (() => stdin) : () => Readable.from([Buffer.from(input)]),
    });
    const { stdout, stderr, exitCode } = result;
    const output = { text: stdout, diagnostics: stderr, data: { ...result } };
    if (!exitCode) return { output };
    return {
      output,
      confirm: () => {
        throw new TapwardenError('SHELL_FAILED', `The command exited with ${exitCode}.`, '');
      },
    };
  },
  date: async (_, { device, signal }) => {
    const { stdout } = await device.runCommand('date', { signal, rootMode: 'never' });
    return { output: { text: stdout, data: { date: stdout.trim() } } };
  },
  ping: async (_, { device, signal }) => {
    await device.read(signal);
    const routes = await device.connect(signal);
    return { output: { text: `${device.name} answers. ${routesInWords(routes)}\n`, data: { routes } } };
  },
};
