import type { DeviceConfig, DeviceInfo } from '#shared/devices';
import { explain, newError, TapwardenError } from '#shared/errors';
import { type Caps, parseWebDriverId, webDriverId } from '#shared/webdriver';
import type { Device } from '../device';
import type { DeviceProvider, ProviderContext } from '../provider';
import { Client } from './client';
import { cloudOf } from './clouds';
import { OpenSessions, type SessionEntry } from './open-sessions';
import { platforms } from './platforms';
import { serverOf } from './server';
import { deleteSession } from './remote-session';
import { statusOf } from './status';
import type { WebDriverDevice } from './webdriver-device';

/** A server that is down must not hold up every command. */
const LEFTOVER_TIMEOUT_MS = 5000;

/** The devices that were saved with `connect URL`: those of Appium, of a grid, or of a cloud. */
export class WebDriverProvider implements DeviceProvider {
  private readonly devices = new Map<string, WebDriverDevice>();
  private readonly openSessions: OpenSessions;
  private recovering?: Promise<void>;

  constructor(private readonly context: ProviderContext) {
    this.openSessions = new OpenSessions(context.home, context.locks);
  }

  describe(id: string): DeviceInfo | undefined {
    const parsed = parseWebDriverId(id);
    if (!parsed) return undefined;
    const { platform, name, copy } = parsed;
    return {
      id,
      name: copy === 1 ? name : `${name} #${copy}`,
      simulated: false,
      platform,
      capabilities: platforms[platform].capabilities,
      state: 'device',
      onDemand: true,
      copyOf: id.includes('#') ? webDriverId(platform, name) : undefined,
    };
  }

  copiesOf(id: string, count: number): string[] {
    const first = this.describe(id)?.copyOf ?? id;
    return Array.from({ length: count }, (_, at) => (at === 0 ? first : `${first}#${at + 1}`));
  }

  async open(id: string, signal: AbortSignal, config: DeviceConfig): Promise<Device> {
    const [parsed, info, server] = [parseWebDriverId(id), this.describe(id), serverOf(config)];
    if (!parsed || !info || !URL.canParse(server.address))
      throw newError.USAGE(
        `${id} has not been saved.`,
        'Save it with "tapwarden connect URL -p NAME --caps JSON".',
      );
    // A leftover session would keep the device busy.
    await this.recovering;
    signal.throwIfAborted();
    const known = this.devices.get(id);
    if (known && JSON.stringify(known.server) === JSON.stringify(server)) return known;
    const saveCaps = (caps: Caps): Promise<void> => this.saveCaps(info.copyOf ?? id, caps);
    const options = {
      ...this.context,
      info,
      server,
      saveCaps,
      openSessions: this.openSessions,
      isFirstCopy: parsed.copy === 1,
    };
    const device = new platforms[parsed.platform].Device(options);
    this.devices.set(id, device);
    await known?.session.close();
    return device;
  }

  async reconnect(id: string, signal: AbortSignal): Promise<Device> {
    const device = this.devices.get(id);
    if (!device) throw newError.DEVICE_NOT_FOUND(`${id} is not open.`);
    await statusOf(device.session.client, signal);
    return device;
  }

  /** A cloud gives each process a device of its own. */
  async lockNames(id: string): Promise<string[]> {
    const server = serverOf(await this.context.configOf(id).catch(() => ({})));
    const isShared =
      URL.canParse(server.address) &&
      (cloudOf(server) !== undefined || parseWebDriverId(id)?.platform === 'web');
    return [isShared ? `device ${id} of ${process.pid}` : `device ${id}`];
  }

  recover(): void {
    this.recovering ??= this.openSessions
      .endLeftovers((entry) => this.endLeftover(entry))
      .catch(() => undefined);
  }

  async forget(id: string): Promise<void> {
    for (const [each, device] of this.devices)
      if ((this.describe(each)?.copyOf ?? each) === id && this.devices.delete(each))
        await device.session.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.recovering, ...[...this.devices.values()].map(({ session }) => session.close())]);
  }

  private async endLeftover({ device, address, session }: SessionEntry): Promise<boolean> {
    const { secrets, notify, configOf } = this.context;
    try {
      const saved = serverOf(await configOf(device));
      // The key goes only to the server that it was given for.
      const client = new Client(saved.address === address ? saved : { address, caps: {} }, secrets.mask);
      await deleteSession(client, session, LEFTOVER_TIMEOUT_MS);
      notify(`A session that an earlier Tapwarden had left on ${client.host} was ended.`);
      return true;
    } catch (thrown) {
      const error = TapwardenError.from(thrown);
      // Another start may have the key. A server ends an idle session by itself.
      if (error.code === 'SECRET_MISSING') return false;
      notify(`A session that an earlier Tapwarden had left may still be open. ${explain(error)}`);
      return true;
    }
  }

  private saveCaps(id: string, caps: Caps): Promise<void> {
    return this.context.known.update(({ configs = {} }) => ({
      configs: { ...configs, [id]: { ...configs[id], options: { ...configs[id]?.options, caps } } },
    }));
  }
}
