import { z } from 'zod';
import type { PhoneRecord, RootMode } from '#shared/devices';
import { newError } from '#shared/errors';
import type { ProviderContext } from '../provider';
import { type Identity, phoneKey } from './identity';

/** What an Android device needs from this computer. */
export class PhoneHost {
  readonly notify: (text: string) => void;
  readonly isEmulator: boolean;
  private readonly key: string;

  constructor(
    private readonly context: ProviderContext,
    private readonly serial: string,
    identity: Identity,
  ) {
    this.notify = context.notify;
    this.isEmulator = identity.isEmulator;
    this.key = phoneKey(identity, serial);
  }

  isLockedElsewhere(): Promise<boolean> {
    return this.context.isLockedElsewhere(this.serial);
  }

  async rootMode(): Promise<RootMode | undefined> {
    const { profiles } = await this.context.known.read();
    return profiles.findLast(({ device, rootMode }) => device === this.serial && rootMode)?.rootMode;
  }

  async isHelperEnabled(): Promise<boolean> {
    const given = this.context.env.TAPWARDEN_ANDROID_HELPER?.trim();
    if (!given) return (await this.context.settings()).androidHelper !== false;
    const { data } = z.stringbool().safeParse(given);
    if (data !== undefined) return data;
    throw newError.INVALID_SETTINGS(
      'TAPWARDEN_ANDROID_HELPER must be on or off.',
      'Correct it, or unset it.',
    );
  }

  /** What this computer remembers of the phone. */
  async read(): Promise<PhoneRecord> {
    return (await this.context.known.read()).phones?.[this.key] ?? {};
  }

  update(change: PhoneRecord): Promise<void> {
    const { context, key } = this;
    return context.known.update(({ phones }) => ({
      phones: { ...phones, [key]: { ...phones?.[key], ...change } },
    }));
  }
}
