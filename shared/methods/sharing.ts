import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { shareTokenSchema } from '../sharing';
import { method, none } from './method';

const stateSchema = z.object({
  tokens: z.array(shareTokenSchema),
  /** Set while devices are being accepted. */
  url: z.string().optional(),
  /** Why they are not, if they should be. */
  problem: errorInfoSchema.optional(),
});
export type SharingState = z.infer<typeof stateSchema>;

export const sharingMethods = {
  'sharing.read': method(none, stateSchema),
  /** The token is given this once. */
  'sharing.issue': method({ name: z.string().max(200) }, z.object({ token: z.string() })),
  'sharing.revoke': method({ id: z.uuid() }, none),
};
