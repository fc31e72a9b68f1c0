import {
  type DeviceConfig,
  type DeviceInfo,
  type DeviceList,
  isDiscovered,
  type Known,
} from '#shared/devices';
import { errorInfoOf, newError, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import { formatHolder, type Release } from '../storage/locks';
import type { Device } from './device';
import type { DeviceProvider, ProviderClass, ProviderContext } from './provider';
import { Tunnels } from './tunnels';

const MAX_REMEMBERED = 20;

type RegistryOptions = Omit<ProviderContext, 'configOf' | 'isLockedElsewhere' | 'notify'>;

export class DeviceRegistry {
  readonly tunnels = new Tunnels();
  readonly providers: DeviceProvider[];
  onNotice?: (text: string) => void;

  constructor(
    private readonly options: RegistryOptions,
    classes: ProviderClass[],
  ) {
    const context: ProviderContext = {
      ...options,
      configOf: (id) => this.configOf(id),
      isLockedElsewhere: (id) => this.isLockedElsewhere(id),
      notify: (text) => this.onNotice?.(text),
    };
    this.providers = classes.map((Provider) => new Provider(context));
  }

  providerOf(id: string): DeviceProvider {
    return this.find(id).provider;
  }

  /** The kind of device that an id names, whether or not it is connected. */
  describe(id: string): DeviceInfo {
    return this.find(id).info;
  }

  async open(id: string, signal: AbortSignal): Promise<Device> {
    return this.providerOf(id).open(id, signal, await this.configOf(id));
  }

  /** Each of these devices as `count` sessions, where its server can give several. */
  withCopies(ids: string[], count = 1): string[] {
    const copies = ids.map((id) => this.providerOf(id).copiesOf?.(id, count));
    if (count > 1 && !copies.some(Boolean))
      throw newError.USAGE(
        'Only a WebDriver device can have several sessions.',
        'Name one, or leave out the sessions.',
      );
    return count === 1 ? ids : [...new Set(ids.flatMap((id, at) => copies[at] ?? id))];
  }

  /** Called once at the start of a process. */
  recover(): void {
    for (const provider of this.providers) provider.recover?.();
  }

  /** Connects to a device, and remembers it with its configuration. */
  async add(address: string, signal: AbortSignal, config?: DeviceConfig): Promise<Device> {
    const provider = this.providerOf(address);
    const id = (await provider.attach?.(address, signal)) ?? address;
    const device = await provider.open(
      id,
      signal,
      await (config ? this.revealed(config) : this.configOf(id)),
    );
    if (!provider.attach) await device.connect(signal);
    await this.options.known.update(({ remembered, added, configs }) => ({
      remembered: provider.attach ? [...new Set([id, ...remembered])].slice(0, MAX_REMEMBERED) : remembered,
      added: provider.list ? added : [...new Set([...added, device.id])],
      configs: config ? { ...configs, [device.id]: config } : configs,
    }));
    return device;
  }

  /** One attempt after a disconnect. False if another device has taken its place. */
  async reconnect(device: Device, signal: AbortSignal): Promise<boolean> {
    const { id } = device;
    return (await (this.providerOf(id).reconnect?.(id, signal) ?? this.open(id, signal))) === device;
  }

  disconnectError(id: string): TapwardenError {
    return (
      this.providerOf(id).disconnectError?.(id) ??
      newError.DEVICE_NOT_FOUND(`${id} has disconnected.`, 'Connect it again.')
    );
  }

  /** Only one process at a time may act on a device. */
  async lock(id: string): Promise<Release> {
    const releases: Release[] = [];
    const release = async (): Promise<void> => {
      for (const each of releases.splice(0).reverse()) await each();
    };
    try {
      for (const name of await this.providerOf(id).lockNames(id)) {
        const taken = await this.options.locks.take(name);
        if (typeof taken !== 'function') {
          const message = `${id} is being driven by ${formatHolder(taken)}.`;
          throw newError.DEVICE_BUSY(message, 'Wait for that to end, or stop it.');
        }
        releases.push(taken);
      }
      return release;
    } catch (error) {
      await release();
      throw error;
    }
  }

  async list(signal: AbortSignal): Promise<DeviceList> {
    const lists = await Promise.all(this.providers.map((provider) => listOf(provider, signal)));
    return this.merge(lists, await this.added());
  }

  /** Until a provider has answered, its devices are taken to be as in `last`. */
  async watch(
    onChange: (list: DeviceList) => void,
    signal: AbortSignal,
    last: DeviceInfo[] = [],
  ): Promise<void> {
    const added = await this.added();
    const lists = await Promise.all(
      this.providers.map(async (provider) => (provider.watch ? { devices: last } : listOf(provider, signal))),
    );
    if (signal.aborted) return;
    onChange(this.merge(lists, added));
    const watching = this.providers.map(async (provider, position) => {
      const update = (list: DeviceList): void => {
        lists[position] = list;
        onChange(this.merge(lists, added));
      };
      await provider.watch?.(update, signal).catch((error: unknown) => update(failedList(error)));
    });
    await Promise.all(watching);
  }

  async close(): Promise<void> {
    this.tunnels.closeAll();
    await Promise.all(this.providers.map(async (provider) => provider.close?.()));
  }

  private find(id: string): { provider: DeviceProvider; info: DeviceInfo } {
    for (const provider of this.providers) {
      const info = provider.describe(id);
      if (info) return { provider, info };
    }
    throw newError.DEVICE_NOT_FOUND(`There is no device ${quoted(id)}.`);
  }

  private async configOf(id: string): Promise<DeviceConfig> {
    return this.revealed((await this.known())?.configs?.[this.describe(id).copyOf ?? id] ?? {});
  }

  private async revealed(config: DeviceConfig): Promise<DeviceConfig> {
    const credentials = { ...config.credentials };
    for (const [name, reference] of Object.entries(credentials))
      credentials[name] = await this.options.secrets.reveal(reference);
    return { ...config, credentials };
  }

  /** A damaged file is reported by the commands that ask for its addresses and profiles. */
  private known(): Promise<Known | undefined> {
    return this.options.known.read().catch(() => undefined);
  }

  private async added(): Promise<DeviceInfo[]> {
    const ids = (await this.known())?.added ?? [];
    return ids.filter((id) => !this.providerOf(id).list).map((id) => this.describe(id));
  }

  /** `lists` is in the order of the providers. Discovered devices come first. */
  private merge(lists: DeviceList[], added: DeviceInfo[]): DeviceList {
    const listed = lists.flatMap(({ devices }, position) =>
      devices.filter(({ id }) => this.providerOf(id) === this.providers[position]),
    );
    return {
      devices: [...listed.filter(isDiscovered), ...listed.filter((each) => !isDiscovered(each)), ...added],
      problem: lists.find(({ problem }) => problem)?.problem,
    };
  }

  private async isLockedElsewhere(id: string): Promise<boolean> {
    const names = await this.providerOf(id).lockNames(id);
    const holders = await Promise.all(names.map((name) => this.options.locks.holderOf(name)));
    return holders.some((holder) => holder && holder.pid !== process.pid);
  }
}

const failedList = (error: unknown): DeviceList => ({
  devices: [],
  problem: errorInfoOf(error),
});

const listOf = async (provider: DeviceProvider, signal: AbortSignal): Promise<DeviceList> =>
  (await provider.list?.(signal).then((devices) => ({ devices }), failedList)) ?? { devices: [] };
