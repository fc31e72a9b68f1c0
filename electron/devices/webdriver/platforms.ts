import type { Capability } from '#shared/capabilities';
import type { Caps, WebDriverPlatform } from '#shared/webdriver';
import { AppiumAndroidDevice } from './android/android-device';
import { MacDevice } from './desktop/mac-device';
import { WindowsDevice } from './desktop/windows-device';
import { IosDevice } from './ios/ios-device';
import { OtherDevice } from './other-device';
import { textCapOf } from './server';
import { WebDevice } from './web/web-device';
import type { WebDriverDevice, WebDriverOptions } from './webdriver-device';

interface Platform {
  capabilities: Capability[];
  Device: new (options: WebDriverOptions) => WebDriverDevice;
}

const PHONE: Capability[] = ['tree', 'touch', 'system', 'apps', 'links', 'video'];

export const platforms: Record<WebDriverPlatform, Platform> = {
  ios: { capabilities: [...PHONE, 'options', 'keychain'], Device: IosDevice },
  android: { capabilities: [...PHONE, 'history'], Device: AppiumAndroidDevice },
  mac: { capabilities: ['tree', 'mouse', 'hover', 'apps', 'links'], Device: MacDevice },
  windows: { capabilities: ['tree', 'mouse', 'hover'], Device: WindowsDevice },
  web: {
    capabilities: ['tree', 'mouse', 'hover', 'history', 'links', 'sites', 'scripts', 'options', 'uploads'],
    Device: WebDevice,
  },
  other: { capabilities: ['tree', 'touch'], Device: OtherDevice },
};

/** A phone's browser is driven as the phone, whose own tree has the page. */
export function platformOf(caps: Caps): WebDriverPlatform {
  const name = textCapOf(caps, 'platformName')?.toLowerCase();
  if (name === 'ios' || name === 'ipados') return 'ios';
  if (name === 'android') return name;
  if (textCapOf(caps, 'browserName') !== undefined) return 'web';
  return name === 'mac' || name === 'windows' ? name : 'other';
}
