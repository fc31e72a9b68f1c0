import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { explain, type ErrorInfo } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { shorten } from '#shared/text';
import { imageWorker } from '../images/image-worker';
import type { Intervention } from '../session/run-control';
import type { StepResult } from '../session/step';
import type { CallResult } from './agent-run';

const MAX_OUTPUT_LENGTH = 50_000;

type Content = CallToolResult['content'][number];

export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export const refusal = (problem: ErrorInfo): CallToolResult => ({
  ...textResult(`${problem.code}: ${explain(problem)}`),
  isError: true,
});

const imageOf = ({ jpeg }: { jpeg: Uint8Array }): Content => ({
  type: 'image',
  mimeType: 'image/jpeg',
  data: Buffer.from(jpeg).toString('base64'),
});

/** What an agent must know to point at something on an image that has not the screen's size. */
function scaleNote(image: { width: number; height: number }, screen: Screen): string | undefined {
  if (image.width === screen.width) return undefined;
  return `The image is ${image.width}x${image.height}, and the screen ${screen.width}x${screen.height}. With x and y from the image, also give "image_width": ${image.width}. Points in text are in the screen's pixels, and need none.`;
}

const formatIntervention = (interventions: Intervention): string =>
  interventions.kind === 'hint'
    ? `The engineer says: ${interventions.text}`
    : `The engineer did this manually. ${interventions.words}: ${interventions.message}`;

function formatStep(step: StepResult): string {
  const { words, message, output, edited } = step;
  const done = edited ? `The engineer changed your action to this. ${words}` : words;
  const printed = output && output.text + (output.diagnostics ?? '');
  const whole =
    printed &&
    `\n${shorten(printed.trimEnd(), MAX_OUTPUT_LENGTH)}${printed.length > MAX_OUTPUT_LENGTH ? ` [cut from ${printed.length} characters]` : ''}`;
  switch (step.status) {
    case 'ok':
      return `${done}:${whole || ` ${message}`}`;
    case 'refused':
      return `${step.error.code}: ${done} failed. ${explain(step.error)}${whole ?? ''}`;
    case 'rejected':
      return `NEEDS_APPROVAL: ${done} was not approved, and was not done. ${step.risk ? `${step.risk}. ` : ''}${message}`.trim();
    case 'withdrawn':
      return `NEEDS_APPROVAL: ${done} was not done, because the engineer intervened.`;
  }
}

interface Wanted {
  /** Whether the call asked for an action, and not only to look. */
  action: boolean;
  tree: boolean;
  image: boolean;
  fullSize?: boolean;
}

/** `present` masks a text before it leaves the process. */
export async function answerTo(
  { step, frame, interventions }: CallResult,
  wanted: Wanted,
  present: (text: string) => string,
): Promise<CallToolResult> {
  const skipped =
    interventions.length > 0
      ? 'TARGET_STALE: Nothing was done, because the engineer intervened.'
      : 'NO_SNAPSHOT: Nothing was done: an index means nothing until you have seen the screen.';
  const isError = step ? step.status !== 'ok' : wanted.action;
  const pngs = [
    ...(step?.output?.images ?? []),
    ...(wanted.image && !isError && frame.image ? [frame.image] : []),
  ];
  // A phone's PNG can be several megabytes, which clients reject.
  const images = await Promise.all(pngs.map((png) => imageWorker.call('jpegForModel', png, wanted.fullSize)));
  const lines = [
    ...(step ? [formatStep(step)] : wanted.action ? [skipped] : []),
    ...interventions.map(formatIntervention),
    ...(wanted.image && !frame.image ? ['The device gave no screenshot.'] : []),
    ...images.slice(-1).flatMap((image) => scaleNote(image, frame.screen) ?? []),
    ...(wanted.tree ? [screenText(frame.screen)] : []),
  ];
  const text: Content[] = lines.length > 0 ? [{ type: 'text', text: present(lines.join('\n\n')) }] : [];
  return { content: [...images.map(imageOf), ...text], isError };
}
