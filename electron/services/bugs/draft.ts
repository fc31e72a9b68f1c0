import type { BugDraft, Tracker } from '#shared/bugs';
import { newError } from '#shared/errors';
import { causeOf } from '#shared/suites/causes';
import { oneLine, shorten } from '#shared/text';
import { maskImage, maskScreen } from '../../masking/screens';
import { jiraMarkupOf } from '../../runs/reports/jira';
import { markdownOf } from '../../runs/reports/markdown';
import { legible, type Report, reportOf } from '../../runs/reports/report';
import { readShareableLog } from '../../runs/reports/shareable-log';
import { readShareable, type ShareableRun } from '../../runs/reports/shareable-run';
import { sha256 } from '../../system/hash';
import type { Services } from '../services';

const MAX_LOG_LINES = 2000;
const MAX_GITHUB_BODY = 65_000;

async function attachmentsOf(
  { runs, secrets }: Services,
  shareable: ShareableRun,
  { run, failing }: Report,
): Promise<BugDraft['attachments']> {
  const attachments: BugDraft['attachments'] = [];
  const files = (failing?.kind === 'step' ? failing.after : undefined) ?? failing?.before ?? run.lastFrame;
  const frame = files && (await runs.frame(shareable.id, files).catch(() => undefined));
  if (frame?.image) {
    const screen = maskScreen(frame.screen, secrets);
    attachments.push({
      name: 'screenshot.png',
      type: 'image/png',
      bytes: screen === frame.screen ? frame.image : await maskImage(frame.image, screen),
    });
  }
  const logs = shareable.events.flatMap((event) => (event.type === 'logged' ? event.file : []));
  const lines = (await Promise.all(logs.map((file) => readShareableLog(shareable, file).catch(() => []))))
    .flat()
    .slice(-MAX_LOG_LINES);
  const text = lines.map((line) => `${line.time} ${line.level} ${line.tag}: ${line.text}\n`).join('');
  if (text) attachments.push({ name: 'log.txt', type: 'text/plain', bytes: Buffer.from(legible(text)) });
  return attachments;
}

/** What would be sent for a run. GitHub's API takes no attachments. */
export async function draftOf(services: Services, tracker: Tracker, id: string): Promise<BugDraft> {
  const shareable = await readShareable(services, id);
  const report = await reportOf(services.runs, shareable);
  const { ending, crashed } = report.run;
  if (!ending) throw newError.RUN_ACTIVE(`Run ${id} is still running.`, 'Wait until it ends.');
  const cause =
    ending.outcome === 'failed' && !crashed && !shareable.annotations.title ? `: ${causeOf(ending)}` : '';
  const title = shorten(oneLine(legible(report.title + cause)), 255);
  const isJira = tracker.kind === 'jira';
  // The issue has its own title.
  const body = isJira
    ? jiraMarkupOf(report)
    : shorten(markdownOf(report).replace(/^#.*\n+/, ''), MAX_GITHUB_BODY);
  const attachments = isJira ? await attachmentsOf(services, shareable, report) : [];
  return {
    tracker,
    title,
    body,
    attachments,
    digest: sha256(JSON.stringify([tracker, body, attachments.map(({ bytes }) => sha256(bytes))])),
  };
}
