import { DESKTOP_PREFIX, type DeviceInfo } from '#shared/devices';
import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { Device } from '../device';
import type { DeviceProvider, ProviderContext } from '../provider';
import { DesktopDevice, desktopInfo } from './desktop-device';
import { Programs } from './programs';

/** `x11::1` and `x11:1` both mean the display `:1`. */
const displayIn = (id: string): string => id.slice(DESKTOP_PREFIX.length).replace(/^:?/, ':');

/** The X11 displays of this computer. None is used unless the user names it, their own least of all. */
export class X11Provider implements DeviceProvider {
  private readonly opened = new Map<string, Device>();

  constructor(private readonly context: ProviderContext) {}

  describe(id: string): DeviceInfo | undefined {
    return id.startsWith(DESKTOP_PREFIX) ? { ...desktopInfo(displayIn(id)), state: 'device' } : undefined;
  }

  /** A display's screens share one mouse. */
  lockNames(id: string): string[] {
    return [`device ${DESKTOP_PREFIX}${displayIn(id).replace(/\.\d+$/, '')}`];
  }

  async open(id: string, signal: AbortSignal): Promise<Device> {
    const display = displayIn(id);
    if (!/^:(0|[1-9]\d{0,4})(\.\d+)?$/.test(display))
      throw newError.USAGE(`${quoted(id)} names no display of this computer.`, 'Give one such as x11::1.');
    const known = this.opened.get(display);
    if (known) return known;
    const device = new DesktopDevice(new Programs(display, this.context.env));
    await device.connect(signal);
    this.opened.set(display, device);
    return device;
  }
}
