import { Readable } from 'node:stream';
import { formatBackends, formatTunnel } from '#shared/devices';
import { newError } from '#shared/errors';
import { count } from '#shared/text';
import { requireFeature, type Transferred } from '../devices/device';
import { type ActionResult, type Executors, resultMessage, resultOutput } from './executor';

const copied = (total: Transferred): ActionResult =>
  resultOutput(`Copied ${count(total.files, 'file')}, ${count(total.bytes, 'byte')}, to ${total.path}`, {
    ...total,
  });

export const deviceExecutors = {
  push: async ({ local, remote }, { device, signal, hostPath, onProgress }) =>
    copied(await requireFeature(device, 'files').push(await hostPath(local), remote, { signal, onProgress })),
  pull: async ({ remote, local = '.' }, { device, signal, hostPath, onProgress }) =>
    copied(await requireFeature(device, 'files').pull(remote, await hostPath(local), { signal, onProgress })),
  shell: async ({ command, input, root, root_mode }, { device, signal, stdin }) => {
    const result = await requireFeature(device, 'commands').run(command, {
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
        throw newError.SHELL_FAILED(`The command exited with ${exitCode}.`);
      },
    };
  },
  execute: async ({ script }, { device, signal }) => {
    const json = await requireFeature(device, 'scripts').run(script, signal);
    return resultOutput(json, { result: JSON.parse(json) as unknown });
  },
  tunnel: async ({ port, host, local_port: localPort = 0 }, { device, signal, tunnels }) => {
    const tunnel = await tunnels.add(device, { port, host, localPort }, signal);
    return resultOutput(formatTunnel(tunnel), { local_port: tunnel.localPort });
  },
  close_tunnel: ({ local_port }, { device, tunnels }) => {
    if (tunnels.close(local_port, device.id)) return Promise.resolve(resultMessage('It is closed.'));
    const next = 'Only the window or command that opened a tunnel can close it.';
    throw newError.TUNNEL_FAILED(`No tunnel to this device is on port ${local_port}.`, next);
  },
  date: async (_, { device, signal }) => {
    const { stdout } = await requireFeature(device, 'commands').run('date', { signal, rootMode: 'never' });
    return { output: { text: stdout, data: { date: stdout.trim() } } };
  },
  ping: async (_, { device, signal }) => {
    await device.read(signal);
    const backends = await device.connect(signal);
    return resultOutput(`${device.name} answers. ${formatBackends(backends)}`, { routes: backends });
  },
} satisfies Partial<Executors>;
