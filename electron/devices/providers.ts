import { AdbProvider } from './android/provider';
import { BrowserProvider } from './browser/provider';
import { PracticeProvider } from './practice/provider';
import type { ProviderClass } from './provider';
import { X11Provider } from './x11/provider';

/** The first provider that describes an id owns it. adb is last, because any text can be a serial. */
export const deviceProviders: ProviderClass[] = [PracticeProvider, BrowserProvider, X11Provider, AdbProvider];
