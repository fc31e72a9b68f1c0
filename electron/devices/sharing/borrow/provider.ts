import { watch } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import pLimit from 'p-limit';
import { abortable } from '#shared/abort';
import type { DeviceInfo, DeviceList } from '#shared/devices';
import { errorInfoOf, newError } from '#shared/errors';
import { type Offer, SHARED_PREFIX, sharedId } from '#shared/sharing';
import { ShareTokens, sharingFolder } from '../../../storage/share-tokens';
import { ANDROID, AndroidDevice } from '../../android/android-device';
import type { Device } from '../../device';
import type { DeviceProvider, ProviderContext } from '../../provider';
import { platforms } from '../../webdriver/platforms';
import { WebDriverDevice } from '../../webdriver/webdriver-device';
import { ignore } from '../http2';
import { borrowAdb } from './adb';
import { notConnected, RelayClient } from './relay-client';
import { borrowWebDriver } from './webdriver';

const POLL_INTERVAL_MS = 3000;

/** A shared device is never `discovered`: it is somebody else's, so it is used only when it is named. */
function infoOf(id: string, offer?: Offer): DeviceInfo {
  const kind =
    offer?.protocol === 'webdriver'
      ? { platform: offer.platform, capabilities: platforms[offer.platform].capabilities }
      : ANDROID;
  const name = offer ? `${offer.name} (shared)` : id;
  return {
    id,
    name,
    simulated: offer?.simulated ?? false,
    ...kind,
    state: 'device',
    onDemand: offer?.onDemand,
  };
}

/** The devices that others lend to this computer with `tapwarden share`. */
export class SharedProvider implements DeviceProvider {
  private readonly tokens: ShareTokens;
  private readonly relay: RelayClient;
  /** By the id of their token. `link` is the connection on which the device was last identified. */
  private readonly opened = new Map<string, { device: Device; link?: string }>();

  constructor(private readonly context: ProviderContext) {
    this.tokens = new ShareTokens(context.home, context.locks);
    this.relay = new RelayClient(context.home, context.locks);
  }

  describe(id: string): DeviceInfo | undefined {
    return id.startsWith(SHARED_PREFIX)
      ? infoOf(id, this.tokens.named(id.slice(SHARED_PREFIX.length))?.device)
      : undefined;
  }

  /** Sends nothing to a lender, for whom any request means that the device is in use. */
  async list(): Promise<DeviceInfo[]> {
    const known = (await this.tokens.list()).filter(({ device }) => device);
    const links = known.length > 0 ? await this.relay.links() : {};
    return known.map(({ id: token, name, device }) => {
      const info = infoOf(sharedId(name), device);
      return token in links ? info : { ...info, state: 'offline', problem: notConnected(info.id).problem };
    });
  }

  async watch(onChange: (list: DeviceList) => void, signal: AbortSignal): Promise<void> {
    const mutex = pLimit(1);
    const report = async (): Promise<void> => {
      const list = await this.list().then(
        (devices) => ({ devices }),
        (error: unknown) => ({ devices: [], problem: errorInfoOf(error) }),
      );
      if (!signal.aborted) onChange(list);
    };
    const update = (): void => void (mutex.pendingCount > 0 || mutex(report));
    const folder = sharingFolder(this.context.home);
    let polling: NodeJS.Timeout | undefined;
    await mkdir(folder, { recursive: true, mode: 0o700 })
      .then(() => watch(folder, { signal, persistent: false }, update).on('error', ignore))
      // The system may have no watcher left, or the disk may be full.
      .catch(() => (polling = setInterval(update, POLL_INTERVAL_MS).unref()));
    this.relay.on('lost', update);
    update();
    await abortable(new Promise(ignore), signal).catch(ignore);
    clearInterval(polling);
    this.relay.off('lost', update);
  }

  open(id: string, signal: AbortSignal): Promise<Device> {
    return this.connect(id, signal, false);
  }

  reconnect(id: string, signal: AbortSignal): Promise<Device> {
    return this.connect(id, signal, true);
  }

  readonly disconnectError = notConnected;

  lockNames(id: string): string[] {
    return [`device ${id}`];
  }

  async close(): Promise<void> {
    const devices = [...this.opened.values()].map(({ device }) => device);
    this.opened.clear();
    await Promise.all(
      devices.map(async (device) => {
        if (device instanceof AndroidDevice) await device.close();
        if (device instanceof WebDriverDevice) await device.session.close();
      }),
    );
    await this.relay.close();
  }

  private async connect(id: string, signal: AbortSignal, wasLost: boolean): Promise<Device> {
    const token = this.tokens.named(id.slice(SHARED_PREFIX.length));
    if (!token)
      throw newError.DEVICE_NOT_FOUND(
        `There is no token for ${id}. It may have been revoked.`,
        'See "tapwarden share-tokens list".',
      );
    const link = (await this.relay.links())[token.id];
    const known = this.opened.get(token.id);
    if (known?.link !== undefined && (wasLost || known.link !== link)) {
      known.link = undefined;
      if (known.device instanceof AndroidDevice) known.device.resetConnection();
    }
    if (link === undefined || !token.device) throw notConnected(id);
    if (known?.link === link) return known.device;

    const borrowing = { id, offer: token.device, send: this.relay.senderFor(token), context: this.context };
    const device =
      token.device.protocol === 'adb'
        ? await borrowAdb(borrowing, known?.device, signal)
        : (known?.device ?? borrowWebDriver(borrowing, infoOf(id, token.device)));
    if (wasLost && device instanceof WebDriverDevice) await device.connect(signal);
    // Two callers may have opened it at once, and must get the same object.
    const meanwhile = this.opened.get(token.id);
    if (meanwhile?.link === link) return meanwhile.device;
    this.opened.set(token.id, { device, link });
    return device;
  }
}
