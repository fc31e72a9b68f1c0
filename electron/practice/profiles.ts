import type { PracticeProfile } from '#shared/devices';

/** How a maker, or the owner, has made a phone differ from plain Android. */
export interface Profile {
  properties?: Record<string, string>;
  /** A user that the shell may not access, as Samsung's Secure Folder is. */
  hiddenUser?: number;
  /** ColorOS and OxygenOS refuse to let adb change permissions, app data and settings. */
  monitorsPermissions?: boolean;
  /** Xiaomi, while "Install via USB" is off. */
  refusesInstalls?: boolean;
  /** The phone starts locked with this PIN. */
  pin?: string;
}

const madeBy = (maker: string): Record<string, string> => ({ 'ro.product.manufacturer': maker });

export const profiles: Record<PracticeProfile, Profile> = {
  plain: {},
  emulator: { properties: { 'ro.boot.qemu': '1' } },
  samsung: { properties: madeBy('samsung'), hiddenUser: 150 },
  oneplus: { properties: madeBy('OnePlus'), monitorsPermissions: true },
  xiaomi: { properties: madeBy('Xiaomi'), refusesInstalls: true },
  'silenced-log': { properties: { 'persist.log.tag': 'S' } },
  'pin-lock': { pin: '1234' },
};
