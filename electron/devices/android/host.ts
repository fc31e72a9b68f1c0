import { z } from 'zod';
import type { PhoneRecord, RootMode } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type { ProviderContext } from '../provider';
import { type ServerFile, serverFile } from './scrcpy/server-file';

/** What an Android device needs from this computer. */
export interface AndroidHost extends Pick<ProviderContext, 'isLockedElsewhere' | 'notify'> {
  scrcpyServer: (signal: AbortSignal) => Promise<ServerFile>;
  rootModeOf: (serial: string) => Promise<RootMode | undefined>;
  isHelperEnabled: () => Promise<boolean>;
  /** By a phone's key. */
  recordOf: (phone: string) => Promise<PhoneRecord>;
  updateRecord: (phone: string, change: PhoneRecord) => Promise<void>;
}

export const androidHost = ({
  env,
  home,
  known,
  settings,
  isLockedElsewhere,
  notify,
}: ProviderContext): AndroidHost => ({
  isLockedElsewhere,
  notify,
  scrcpyServer: (signal) => serverFile(env, home, signal),
  rootModeOf: async (serial) =>
    (await known.read()).profiles.findLast(({ device, rootMode }) => device === serial && rootMode)?.rootMode,
  isHelperEnabled: async () => {
    const given = env.TAPWARDEN_ANDROID_HELPER?.trim();
    if (!given) return (await settings()).androidHelper !== false;
    const { data } = z.stringbool().safeParse(given);
    if (data !== undefined) return data;
    throw new TapwardenError(
      'INVALID_SETTINGS',
      'TAPWARDEN_ANDROID_HELPER must be on or off.',
      'Correct it, or unset it.',
    );
  },
  recordOf: async (phone) => (await known.read()).phones?.[phone] ?? {},
  updateRecord: (phone, change) =>
    known.update(({ phones }) => ({ phones: { ...phones, [phone]: { ...phones?.[phone], ...change } } })),
});
