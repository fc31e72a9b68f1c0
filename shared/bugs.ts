import { z } from 'zod';
import type { FlowResult } from './flows/results';
import type { Run } from './runs/fold';
import { bytesSchema } from './streams';
import { signatureOf } from './suites/causes';

export const trackerNames = { github: 'GitHub', jira: 'Jira' };
export const GITHUB_API = 'https://api.github.com';

/** The token travels with each request, so only this computer may be reached without TLS. */
const addressSchema = z
  .url({ protocol: /^https?$/, error: 'must start with https://' })
  .max(500)
  .refine(
    (url) => /^https:|^http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i.test(url),
    'must start with https://',
  )
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), 'must not contain a name, a password or a query');

export const trackerSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('github'),
    url: addressSchema,
    project: z
      .string()
      .trim()
      .regex(/^[\w-]+\/(?!\.+$)[\w.-]+$/, 'must be OWNER/REPOSITORY'),
  }),
  z.object({
    kind: z.literal('jira'),
    url: addressSchema,
    project: z
      .string()
      .trim()
      .regex(/^[A-Z]\w*$/, "must be the project's key, such as SHOP"),
    /** Jira Cloud needs the account's email. Without it, the token is a personal access token. */
    user: z.string().trim().max(300).optional(),
    issueType: z.string().trim().min(1).max(100).default('Bug'),
  }),
]);
export type Tracker = z.infer<typeof trackerSchema>;

export const issueLinkSchema = z.object({
  key: z.string().max(300),
  url: z.url({ protocol: /^https?$/ }).max(2000),
});
export type IssueLink = z.infer<typeof issueLinkSchema>;

export const bugLinkSchema = issueLinkSchema.extend({ run: z.string(), failure: z.string() });
export type BugLink = z.infer<typeof bugLinkSchema>;

type Failure = Pick<FlowResult, 'name' | 'reason' | 'crash'>;

/** A crash is the same bug in every test. Any other cause is the same bug only in the same test. */
export const failureKeyOf = (failure: Failure): string =>
  (failure.crash ? '' : `${failure.name}\n`) + signatureOf(failure);

export function linkFor(links: BugLink[], failure: Failure): BugLink | undefined {
  const key = links.length > 0 && failureKeyOf(failure);
  return links.findLast((link) => link.failure === key);
}

export const failureOfRun = ({ start, ending, crashed }: Run): Failure => ({
  name: start.goal,
  reason: ending?.reason ?? '',
  crash: crashed?.crash,
});

/** The bug of an earlier run that failed in the same way. */
export const linkForRun = (links: BugLink[], run: Run): BugLink | undefined =>
  run.crashed || run.ending?.outcome === 'failed' ? linkFor(links, failureOfRun(run)) : undefined;

/** All that is sent to the tracker. */
export const bugDraftSchema = z.object({
  tracker: trackerSchema,
  title: z.string(),
  body: z.string(),
  attachments: z.array(z.object({ name: z.string(), type: z.string(), bytes: bytesSchema })),
  /** Changes with any of these. */
  digest: z.string(),
});
export type BugDraft = z.infer<typeof bugDraftSchema>;
