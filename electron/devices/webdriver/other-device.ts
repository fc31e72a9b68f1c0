import type { Screen } from '#shared/screen/model';
import { textCapOf } from './server';
import { screenOfPlain } from './source/plain-screen';
import { TouchInput } from './touch-input';
import { sizeOf, WebDriverDevice } from './webdriver-device';

/** A driver of which nothing is known but the protocol: an XML source, screenshots and W3C actions. */
export class OtherDevice extends WebDriverDevice {
  readonly description = 'a device with a touch screen';
  readonly input = new TouchInput(this.session);
  readonly touch = this.input;

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const app = textCapOf(this.session.caps, 'platformName') ?? '';
    return screenOfPlain(await this.source(signal), app, sizeOf(await this.screenshot(signal)));
  }
}
