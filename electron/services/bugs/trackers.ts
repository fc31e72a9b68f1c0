import { z } from 'zod';
import { type BugDraft, type IssueLink, issueLinkSchema, type Tracker, trackerNames } from '#shared/bugs';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import { webFetch } from '../../system/http';

const TIMEOUT_MS = 60_000;
const MAY_EXIST = 'The issue may have been created. Look in the tracker before you try again.';

/** What either tracker says about a request that it refuses. */
const refusalSchema = z.object({
  message: z.string().optional(),
  errorMessages: z.array(z.string()).default([]),
  errors: z.union([z.record(z.string(), z.string()), z.array(z.unknown())]).default({}),
});

function adviceFor(status: number): string {
  if (status >= 500) return MAY_EXIST;
  if (status === 401) return 'Check the token, and for Jira Cloud the email.';
  if (status === 429) return 'Wait a minute, and try again.';
  if (status < 400) return 'Use the address that it redirects to.';
  return 'Check the address, the project, the issue type, and that the token may create issues there.';
}

/** Sends once, and follows no redirect, so that no issue is created twice and the token goes nowhere else. */
async function post(
  tracker: Tracker,
  token: string,
  path: string,
  body: object,
  signal: AbortSignal,
): Promise<unknown> {
  const name = trackerNames[tracker.kind];
  const user = tracker.kind === 'jira' ? tracker.user : undefined;
  const isForm = body instanceof FormData;
  const headers = {
    authorization: user ? `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}` : `Bearer ${token}`,
    'user-agent': 'Tapwarden',
    ...(tracker.kind === 'github'
      ? { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' }
      : { accept: 'application/json' }),
    ...(isForm ? { 'x-atlassian-token': 'no-check' } : { 'content-type': 'application/json' }),
  };
  const hide = (text: string): string => shorten(oneLine(text.replaceAll(token, '[token]')), 400);
  const response = await webFetch(tracker.url.replace(/\/+$/, '') + path, {
    method: 'POST',
    headers,
    body: isForm ? body : JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch((error: unknown) => {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const isUnsent = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|CERT/.test(String((cause as { code?: string }).code));
    throw newError.TRACKER_FAILED(
      `${name} did not answer (${hide(messageOf(cause))}).`,
      isUnsent ? 'Check its address and your network.' : MAY_EXIST,
    );
  });
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const { message, errorMessages = [], errors = {} } = refusalSchema.safeParse(answer).data ?? {};
  const details = Object.entries(errors).map(([field, error]) =>
    typeof error === 'string' ? `${field}: ${error}` : JSON.stringify(error),
  );
  const said = hide([message, ...errorMessages, ...details].filter(Boolean).join(' '));
  throw newError.TRACKER_FAILED(
    `${name} answered ${response.status}${said && ` (${said})`}.`,
    adviceFor(response.status),
  );
}

function linkOf(tracker: Tracker, link: object | undefined): IssueLink {
  const parsed = issueLinkSchema.safeParse(link).data;
  if (parsed) return parsed;
  throw newError.TRACKER_FAILED(
    `The answer of ${trackerNames[tracker.kind]} names no issue.`,
    `Check its address. ${MAY_EXIST}`,
  );
}

export async function createIssue(
  { tracker, title, body }: BugDraft,
  token: string,
  signal: AbortSignal,
): Promise<IssueLink> {
  if (tracker.kind === 'github') {
    const answer = await post(tracker, token, `/repos/${tracker.project}/issues`, { title, body }, signal);
    const issue = z.object({ number: z.int(), html_url: z.string() }).safeParse(answer).data;
    return linkOf(tracker, issue && { key: `${tracker.project}#${issue.number}`, url: issue.html_url });
  }
  const fields = {
    project: { key: tracker.project },
    issuetype: { name: tracker.issueType },
    summary: title,
    description: body,
  };
  const issue = z
    .object({ key: z.string().regex(/^\w+-\d+$/) })
    .safeParse(await post(tracker, token, '/rest/api/2/issue', { fields }, signal)).data;
  return linkOf(
    tracker,
    issue && { key: issue.key, url: `${tracker.url.replace(/\/+$/, '')}/browse/${issue.key}` },
  );
}

/** Returns warnings, because the issue exists whatever becomes of them. */
export async function attachFiles(
  { tracker, attachments }: BugDraft,
  { key }: IssueLink,
  token: string,
  signal: AbortSignal,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const { name, type, bytes } of attachments) {
    const form = new FormData();
    form.append('file', new Blob([bytes], { type }), name);
    await post(tracker, token, `/rest/api/2/issue/${key}/attachments`, form, signal).catch((error: unknown) =>
      warnings.push(`${name} was not attached. ${TapwardenError.from(error).message}`),
    );
  }
  return warnings;
}
