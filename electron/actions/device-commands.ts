import type { deviceActions } from '../../shared/actions/device-actions';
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
  shell: async ({ command, root = false }, { device, signal }) => {
    const result = await device.runCommand(command, root, signal);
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
    const { stdout } = await device.runCommand('date', false, signal);
    return { output: { text: stdout, data: { date: stdout.trim() } } };
  },
  ping: async (_, { device, signal }) => {
    await device.read(signal);
    const { name, routes } = device;
    const text = `${name} answers.${routes ? ` Tree: ${routes.tree.name}. Text: ${routes.text.name}.` : ''}\n`;
    return { output: { text, data: { routes } } };
  },
  wake: (_, { device, signal }) =>
    device.wake(signal).then(() => ({ confirm: () => 'The screen was woken, if it was off.' })),
};
