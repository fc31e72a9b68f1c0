import { newError } from '#shared/errors';
import type { Network } from '../../device';
import { commandLine } from '../adb/quote';
import type { Shell } from '../adb/shell';

/** The device's own ports come from adbd, and other hosts' from its `nc`. */
export const networkOf = (shell: Shell): Network => ({
  async route(port, host, signal) {
    if (host === undefined) return (inner) => shell.openService(`tcp:${port}`, inner);
    const { stdout } = await shell.run(['which', 'nc'], { signal });
    if (!stdout.includes('/nc'))
      throw newError.TUNNEL_FAILED(
        `${shell.serial} has no nc, so it cannot reach ${host} for you.`,
        'Leave the host out to reach a port of the device itself.',
      );
    // `exec:` passes bytes as they are, but would mix nc's complaints into them.
    return (inner) => shell.openService(`exec:${commandLine(['nc', host, port])} 2>/dev/null`, inner);
  },
});
