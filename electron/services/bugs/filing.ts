import { type BugDraft, failureKeyOf, failureOfRun, type IssueLink, type Tracker } from '#shared/bugs';
import type { Params, Result } from '#shared/contract';
import { explain, newError, TapwardenError } from '#shared/errors';
import { foldRun } from '#shared/runs/fold';
import type { Services } from '../services';
import { draftOf } from './draft';
import { attachFiles, createIssue } from './trackers';

export const TOKEN_VARIABLE = 'TAPWARDEN_TRACKER_TOKEN';

/** A token is stored under its server, so that changing the address never sends it to another server. */
const accountOf = ({ url }: Tracker): string => `tracker:${new URL(url).origin}`;

async function tokenOf(
  { env, keychain }: Services,
  tracker: Tracker,
): Promise<{ value: string; place: Result<'bugs.tracker'>['token'] } | undefined> {
  const value = env[TOKEN_VARIABLE]?.trim();
  return value ? { value, place: 'variable' } : keychain.get(accountOf(tracker));
}

export async function readTracker(services: Services): Promise<Result<'bugs.tracker'>> {
  const { tracker } = await services.bugs.read();
  return { tracker, token: (tracker && (await tokenOf(services, tracker))?.place) ?? 'none' };
}

export async function saveTracker({ bugs, keychain }: Services, tracker: Tracker, token = ''): Promise<void> {
  if (/[^!-~]/.test(token.trim()))
    throw newError.USAGE('The token contains a space or a character that no token has.', 'Copy it again.');
  await bugs.update(() => ({ tracker }));
  if (token.trim()) await keychain.set(accountOf(tracker), token.trim());
}

export async function draftBug(services: Services, run: string): Promise<BugDraft> {
  const { tracker } = await services.bugs.read();
  if (!tracker)
    throw newError.USAGE('No tracker is set up.', 'Use File bug in the window, or "tapwarden bugs setup".');
  return draftOf(services, tracker, run);
}

/** Sends the draft that the person has confirmed, and keeps the link. */
export async function fileBug(
  services: Services,
  { run, digest, title, attachments }: Params<'bugs.file'>,
  signal: AbortSignal,
): Promise<IssueLink & { warnings: string[] }> {
  const { locks, library, bugs, runs, secrets } = services;
  const release = await locks.take(`bug of run ${run}`);
  if (typeof release !== 'function')
    throw newError.RUN_ACTIVE('A bug is being filed for this run.', 'Wait for it.');
  try {
    const { bug } = await library.annotations(run);
    if (bug) throw newError.USAGE(`This run has the bug ${bug.url} already.`, 'Add to that issue.');
    const current = await draftBug(services, run);
    if (current.digest !== digest)
      throw newError.FILE_CHANGED(
        'The report has changed since you saw it. Nothing was sent.',
        'Look at it again.',
      );
    if (secrets.mask(title) !== title)
      throw newError.USAGE('The title contains a secret. Nothing was sent.', 'Remove it.');
    const token = (await tokenOf(services, current.tracker))?.value;
    if (!token)
      throw newError.USAGE(
        'The tracker has no token.',
        `Save one with the tracker, or set ${TOKEN_VARIABLE}.`,
      );
    const draft = {
      ...current,
      title,
      attachments: current.attachments.filter(({ name }) => attachments.includes(name)),
    };
    const failure = failureKeyOf(failureOfRun(foldRun(await runs.read(run))));
    const link = await createIssue(draft, token, signal);
    const kept = await Promise.all([
      library.annotate(run, { bug: link }),
      bugs.update(({ links }) => ({ links: [...links, { ...link, run, failure }] })),
    ]).then(
      () => [],
      (error: unknown) => [`The link was not saved. ${explain(TapwardenError.from(error))}`],
    );
    return { ...link, warnings: [...kept, ...(await attachFiles(draft, link, token, signal))] };
  } finally {
    await release();
  }
}
