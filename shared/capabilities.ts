import { z } from 'zod';
import { newError, TapwardenError } from './errors';

/** What not every device has. Each completes "It has no …". */
export const capabilities = {
  tree: 'tree of elements',
  touch: 'touch screen',
  mouse: 'mouse',
  hover: 'way to hover, or to hold a key during a click',
  history: 'back navigation',
  system: "phone's keys, panels and settings",
  apps: 'installed apps',
  links: 'way to open an address',
  sites: 'cookies to delete',
  scripts: 'JavaScript',
  options: 'picker wheels or drop-down lists to set',
  uploads: 'way to upload a file to a page',
  downloads: 'way to download a file from a page',
  keychain: 'keychain to clear',
  clipboard: 'clipboard access',
  files: 'file access',
  shell: 'shell',
  video: 'video',
  tunnels: 'ports to forward',
};
export type Capability = keyof typeof capabilities;
export const capabilitySchema = z.enum(Object.keys(capabilities) as Capability[]);

export const notSupported = (device: string, lacking: Capability, what = 'do that'): TapwardenError =>
  newError.NOT_SUPPORTED(
    `${device} cannot ${what}: it has no ${capabilities[lacking]}.`,
    'Choose another action, or another device.',
  );
