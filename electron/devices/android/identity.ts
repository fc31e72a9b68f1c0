import type { Shell } from './shell';

export interface Identity {
  model: string;
  /** Tells one phone from another that comes back under the same address. */
  hardwareSerial: string;
  simulated: boolean;
  /** The version of a scrcpy server that needs no file, as a simulated phone has. */
  builtInScrcpy: string;
}

export async function identify(shell: Shell, signal: AbortSignal): Promise<Identity> {
  const names = ['ro.product.model', 'ro.serialno', 'ro.tapwarden.simulated', 'ro.tapwarden.scrcpy'];
  const [model = '', hardwareSerial = '', simulated, builtInScrcpy = ''] = await Promise.all(
    names.map(async (name) => (await shell.run(['getprop', name], { signal })).stdout.toString().trim()),
  );
  return { model, hardwareSerial, simulated: simulated === '1', builtInScrcpy };
}
