const DEVICE_NAME = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Windows takes some names for devices, drops a last dot or space, and hides what follows a colon in a stream. */
export const windowsMisreads = (name: string): boolean =>
  DEVICE_NAME.test(name) || /[<>:"|?*\p{Cc}]|[. ]$/u.test(name);

/** Whether a file can be saved under this relative path, and be found there again. */
export const isUsablePath = (relative: string, platform = process.platform): boolean =>
  platform !== 'win32' || !relative.split(/[\\/]/).some(windowsMisreads);
