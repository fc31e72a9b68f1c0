import type { DeviceInfo } from '#shared/devices';
import { PRACTICE_IPHONE } from '#shared/webdriver';
import { type Listener, startBuiltInIphone } from '../../practice/start';
import type { Device } from '../device';
import type { DeviceProvider, ProviderContext } from '../provider';
import { platforms } from '../webdriver/platforms';
import type { WebDriverDevice } from '../webdriver/webdriver-device';

const INFO: DeviceInfo = {
  id: PRACTICE_IPHONE,
  name: 'Practice iPhone',
  simulated: true,
  platform: 'ios',
  capabilities: platforms.ios.capabilities,
  state: 'device',
};

/** The built-in practice iPhone: the iOS driver on a WebDriver server of its own. */
export class PracticeIphoneProvider implements DeviceProvider {
  private started?: Promise<{ listener: Listener; device: WebDriverDevice }>;

  constructor(private readonly context: ProviderContext) {}

  describe(id: string): DeviceInfo | undefined {
    return id === PRACTICE_IPHONE ? INFO : undefined;
  }

  async open(): Promise<Device> {
    this.started ??= startBuiltInIphone(this.context.home).then((listener) => {
      const server = { address: `http://127.0.0.1:${listener.port}`, caps: { platformName: 'iOS' } };
      return { listener, device: new platforms.ios.Device({ ...this.context, info: INFO, server }) };
    });
    return (await this.started).device;
  }

  lockNames(id: string): string[] {
    return [`device ${id}`];
  }

  async close(): Promise<void> {
    const { started } = this;
    this.started = undefined;
    const { listener, device } = (await started) ?? {};
    await device?.session.close();
    await listener?.close();
  }
}
