import type { Caps } from '#shared/webdriver';
import { capOf } from '../webdriver/server';

const DESCRIPTIVE = [
  'platformName',
  'platformVersion',
  'browserName',
  'browserVersion',
  'deviceName',
  'deviceManufacturer',
  'deviceScreenDensity',
  'bundleId',
  'appPackage',
  'settings[snapshotMaxDepth]',
];

/**
 * The capabilities that describe a device. Both sides drop the others: they may have the lender's keys and paths, or
 * an address such as `webSocketUrl`, to which the borrower would connect.
 */
export const descriptiveCaps = (caps: Caps): Caps =>
  Object.fromEntries(
    DESCRIPTIVE.flatMap((name) => {
      const value = capOf(caps, name);
      return typeof value === 'string' || typeof value === 'number' ? [[name, value]] : [];
    }),
  );
