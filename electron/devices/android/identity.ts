import type { Shell } from './adb/shell';

export interface Identity {
  model: string;
  /** Distinguishes this phone from another that connects at the same address. */
  hardwareSerial: string;
  simulated: boolean;
  isEmulator: boolean;
  apiLevel: number;
}

/** The Android Emulator, Genymotion and Cuttlefish. A serial such as emulator-5554 may be a forwarded real phone. */
const EMULATOR_HARDWARE = /^(goldfish|ranchu|vbox86|cutf_cvm)$/;

export async function identify(shell: Shell, signal: AbortSignal): Promise<Identity> {
  const property = async (name: string): Promise<string> =>
    (await shell.output(['getprop', `ro.${name}`], { signal })).trim();
  const [model, hardwareSerial, simulated, apiLevel, hardware, ...qemu] = await Promise.all([
    property('product.model'),
    property('serialno'),
    property('tapwarden.simulated'),
    property('build.version.sdk'),
    property('hardware'),
    property('boot.qemu'),
    property('kernel.qemu'),
  ]);
  return {
    model,
    hardwareSerial,
    simulated: simulated === '1',
    isEmulator: qemu.includes('1') || EMULATOR_HARDWARE.test(hardware),
    apiLevel: Number(apiLevel),
  };
}

/** Names a phone in what we store about it. An address will not do, because another phone may get it. */
export const phoneKey = ({ model, hardwareSerial }: Identity, serial: string): string =>
  `${model} ${/^(unknown|0123456789ABCDEF)?$/.test(hardwareSerial) ? serial : hardwareSerial}`;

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
