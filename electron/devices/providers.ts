import { AdbProvider } from './android/provider';
import { BrowserProvider } from './browser/provider';
import { PracticeIphoneProvider } from './practice/iphone-provider';
import { PracticeProvider } from './practice/provider';
import type { ProviderClass } from './provider';
import { SharedProvider } from './sharing/borrow/provider';
import { WebDriverProvider } from './webdriver/provider';
import { X11Provider } from './x11/provider';

/** The first provider that describes an id owns it. adb is last, because any text can be a serial. */
export const deviceProviders: ProviderClass[] = [
  PracticeProvider,
  PracticeIphoneProvider,
  BrowserProvider,
  X11Provider,
  WebDriverProvider,
  SharedProvider,
  AdbProvider,
];
