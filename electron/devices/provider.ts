import type { DeviceConfig, DeviceInfo, DeviceList, Finding } from '#shared/devices';
import type { TapwardenError } from '#shared/errors';
import type { Settings } from '#shared/settings';
import type { KnownDevices } from '../storage/known-devices';
import type { Locks } from '../storage/locks';
import type { Secrets } from '../storage/secrets';
import type { Environment } from '../system/processes';
import type { Device } from './device';

/** What every provider gets from this computer. */
export interface ProviderContext {
  /** The data folder. */
  home: string;
  env: Environment;
  settings: () => Promise<Settings>;
  known: KnownDevices;
  locks: Locks;
  secrets: Secrets;
  /** What was saved for a device, with the real values of its credentials. */
  configOf: (id: string) => Promise<DeviceConfig>;
  isLockedElsewhere: (id: string) => Promise<boolean>;
  /** Shows the user a message that is not the result of a command. */
  notify: (text: string) => void;
}

/** One kind of device. A provider without `list` has only the devices that the user adds. */
export interface DeviceProvider {
  /** Undefined if the id belongs to another provider. Opens nothing. */
  describe(id: string): DeviceInfo | undefined;
  list?(signal: AbortSignal): Promise<DeviceInfo[]>;
  /** Reports the list whenever it changes, until the signal aborts. */
  watch?(onChange: (list: DeviceList) => void, signal: AbortSignal): Promise<void>;
  /** Connects to a network address, and returns the id of the device there. */
  attach?(address: string, signal: AbortSignal): Promise<string>;
  pair?(address: string, code: string, signal: AbortSignal): Promise<void>;
  /** The credentials in `config` have their real values. */
  open(id: string, signal: AbortSignal, config: DeviceConfig): Promise<Device>;
  /** One attempt after a disconnect. Returns the device that is there now. `open` is used if this is missing. */
  reconnect?(id: string, signal: AbortSignal): Promise<Device>;
  /** The error for a device that has left the list. */
  disconnectError?(id: string): TapwardenError;
  /** Equal wherever two ids mean the same device, so that one process drives it at a time. */
  lockNames(id: string): string[] | Promise<string[]>;
  /** Its lines of `doctor`, apart from those about one device. */
  diagnose?(signal: AbortSignal): Promise<Finding[]>;
  /** Its lines of `diagnostics`. They must not identify a device. */
  describeSetup?(signal: AbortSignal): Promise<string[]>;
  /** The ids of several sessions of one device, where its server can give more than one. */
  copiesOf?(id: string, count: number): string[];
  /** Begins to release what a killed process has left. `close` waits for that. */
  recover?(): void;
  /** Releases a device that the user has removed. */
  forget?(id: string): Promise<void>;
  /** Restores and releases its devices. They can be opened again afterwards. */
  close?(): Promise<void>;
}

export type ProviderClass = new (context: ProviderContext) => DeviceProvider;
