import { DESKTOP_PREFIX, type DeviceInfo } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import { quoted } from '../../../shared/words';
import type { Environment } from '../../home/data-folder';
import type { Device, DeviceKind } from '../device';
import { DesktopDevice, desktopInfo } from './desktop-device';
import { Programs } from './programs';

/** `x11::1` and `x11:1` both mean the display `:1`. */
const displayIn = (id: string): string => id.slice(DESKTOP_PREFIX.length).replace(/^:?/, ':');

/** The X11 displays of this computer. None is used unless the user names it, their own least of all. */
export class Desktops implements DeviceKind {
  private readonly opened = new Map<string, Device>();

  constructor(private readonly env: Environment) {}

  describe(id: string): DeviceInfo | undefined {
    return id.startsWith(DESKTOP_PREFIX) ? { ...desktopInfo(displayIn(id)), state: 'device' } : undefined;
  }

  /** A display's screens share one mouse. */
  lockOf(id: string): string {
    return DESKTOP_PREFIX + displayIn(id).replace(/\.\d+$/, '');
  }

  async open(id: string, signal: AbortSignal): Promise<Device> {
    const display = displayIn(id);
    if (!/^:(0|[1-9]\d{0,4})(\.\d+)?$/.test(display))
      throw new TapwardenError(
        'USAGE',
        `${quoted(id)} names no display of this computer.`,
        'Give one such as x11::1.',
      );
    const known = this.opened.get(display);
    if (known) return known;
    const device = new DesktopDevice(new Programs(display, this.env));
    await device.connect(signal);
    this.opened.set(display, device);
    return device;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
