import path from 'node:path';
import { z } from 'zod';
import { bugLinkSchema, trackerSchema } from '#shared/bugs';
import { signOffSchema } from '#shared/suites/release';
import { JsonFile } from './json-file';
import type { Locks } from './locks';

const version = z.literal(1).default(1);
const signOffsSchema = z.object({ version, signOffs: z.array(signOffSchema).default([]) });
const bugsSchema = z.object({
  version,
  tracker: trackerSchema.optional(),
  links: z.array(bugLinkSchema).default([]),
});

export class SignOffsFile extends JsonFile<z.infer<typeof signOffsSchema>> {
  constructor(home: string, locks: Locks) {
    super(path.join(home, 'sign-offs.json'), signOffsSchema, locks, 'list of sign-offs');
  }
}

/** The tracker, and the issue of each failure that was filed. The token is in the keychain. */
export class BugsFile extends JsonFile<z.infer<typeof bugsSchema>> {
  constructor(home: string, locks: Locks) {
    super(path.join(home, 'bugs.json'), bugsSchema, locks, 'list of bugs');
  }
}
