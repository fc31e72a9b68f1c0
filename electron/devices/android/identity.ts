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

/**
 * What one phone has in common under all its adb serials, until it restarts. Cheap phones share a hardware serial,
 * so the kernel's boot id is added. Emulators that start from one snapshot share both, and so get none.
 */
export async function hardwareKey(
  shell: Shell,
  { hardwareSerial }: Identity,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (hardwareSerial === '' || hardwareSerial.startsWith('EMULATOR')) return undefined;
  const { output } = await shell.run(['cat', '/proc/sys/kernel/random/boot_id'], { signal });
  const bootId = /^[\da-f-]{36}$/m.exec(output)?.[0];
  return bootId && `${hardwareSerial} ${bootId}`;
}
