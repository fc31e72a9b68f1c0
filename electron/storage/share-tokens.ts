import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { issuesOf, newError } from '#shared/errors';
import { type Offer, shareNameSchema, type ShareToken, shareTokenSchema } from '#shared/sharing';
import { quoted } from '#shared/text';
import { JsonFile } from './json-file';
import type { Locks } from './locks';
import { newToken, ownerOf } from './tokens';

const fileSchema = z.object({
  version: z.literal(1).default(1),
  tokens: z.array(shareTokenSchema.extend({ sha256: z.string() })).default([]),
});

const shown = ({ id, name, device }: ShareToken): ShareToken => ({ id, name, device });

export const sharingFolder = (home: string): string => path.join(home, 'sharing');

/** The tokens with which devices may be shared with this computer. Only a hash of each is kept. */
export class ShareTokens {
  private readonly file: JsonFile<z.infer<typeof fileSchema>>;

  constructor(
    private readonly home: string,
    locks: Locks,
  ) {
    this.file = new JsonFile(
      path.join(sharingFolder(home), 'tokens.json'),
      fileSchema,
      locks,
      'list of share tokens',
    );
  }

  async list(): Promise<ShareToken[]> {
    return (await this.file.read()).tokens.map(shown);
  }

  /** Does not wait, because a device is described from its id alone. */
  named(name: string): ShareToken | undefined {
    return this.file.readSync().tokens.find((token) => token.name === name);
  }

  async withToken(token: string): Promise<ShareToken | undefined> {
    const found = ownerOf(token, (await this.file.read()).tokens);
    return found && shown(found);
  }

  async issue(name: string): Promise<string> {
    const { error } = shareNameSchema.safeParse(name);
    if (error) throw newError.USAGE(`The name ${issuesOf(error)}.`, 'Give one such as lab-pixel.');
    const { token, stored } = newToken('tapwarden_share');
    await mkdir(sharingFolder(this.home), { recursive: true, mode: 0o700 });
    await this.file.update(({ tokens }) => {
      if (tokens.some((other) => other.name === name))
        throw newError.USAGE(
          `There is a token named ${quoted(name)} already.`,
          'Revoke it, or choose another name.',
        );
      return { tokens: [...tokens, { ...stored, name }] };
    });
    return token;
  }

  /** Records the token's device. False if the token belongs to another device, or has been revoked. */
  async bind(id: string, device: Offer): Promise<boolean> {
    const keyOf = ({ protocol, platform, fingerprint }: Offer): string =>
      [protocol, platform, fingerprint].join();
    let isBound = false;
    await this.file.update(({ tokens }) => ({
      tokens: tokens.map((token) => {
        if (token.id !== id || keyOf(token.device ?? device) !== keyOf(device)) return token;
        isBound = true;
        return { ...token, device };
      }),
    }));
    return isBound;
  }

  revoke(id: string): Promise<void> {
    return this.file.update(({ tokens }) => ({ tokens: tokens.filter((token) => token.id !== id) }));
  }
}
