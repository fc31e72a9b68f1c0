import { mkdir, rm, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { poll } from '#shared/poll';
import { requireFeature } from '../../../devices/device';
import { imageWorker } from '../../../images/image-worker';
import { changedShare } from '../../../images/operations';
import { isUsablePath } from '../../../system/file-names';
import { requireReplaceable } from '../../../system/output-file';
import { beside, isFile, shownPath } from '../../parse/paths';
import { type CommandHandler, type CommandHandlers, CommandResult } from '../command-context';
import { checkFailed } from './assertions';

// Android's own limit.
const MAX_RECORDING_MS = 180_000;
const STILL_SHARE = 0.005;

const named = (name: string, extension: string): string =>
  name.endsWith(extension) ? name : name + extension;

function inside(output: string, name: string): string {
  const file = path.resolve(output, name);
  if (!isUsablePath(path.relative(output, file)))
    throw newError.INVALID_FLOW(`Windows cannot have a file named ${name}.`, 'Give another name.');
  if (file.startsWith(path.join(output, path.sep))) return file;
  throw newError.INVALID_FLOW(
    `${name} is outside the output folder, ${output}.`,
    'Name a file within it, or move it with --output.',
  );
}

const assertScreenshot: CommandHandler<'assertScreenshot'> = async (
  args,
  { actions, step, output, waitMs },
) => {
  const { cropOn, thresholdPercentage = 95 } = args;
  const name = named(args.path, '.png');
  const own = beside(step.source.file, name);
  const file = (await isFile(own)) ? own : path.resolve(output, name);
  if (!(await isFile(file)))
    throw newError.INVALID_FLOW(
      `There is no screenshot ${name} beside the flow or in ${output}.`,
      'Make it with takeScreenshot.',
    );
  const area = cropOn && (await actions.find(cropOn, waitMs)).bounds;
  const { image } = await actions.session.observe();
  if (!image)
    throw newError.SCREENSHOT_FAILED(
      'The device gave no screenshot of this screen.',
      'Check its elements instead.',
    );
  const { alike, sizes } = await imageWorker
    .call('compared', area ? await imageWorker.call('cropped', image, area) : image, await readFile(file))
    .catch(() => {
      throw newError.INVALID_FLOW(
        `${shownPath(file)} is not an image.`,
        'Make it again with takeScreenshot.',
      );
    });
  if (sizes.length > 1) throw checkFailed(`The screen and ${name} differ in size: ${sizes.join(' and ')}.`);
  const finding = `${Math.floor(alike * 1000) / 10}% of the pixels match ${name}`;
  if (alike * 100 < thresholdPercentage)
    throw checkFailed(`${finding}, and ${thresholdPercentage}% must match.`);
  return new CommandResult('passed', `${finding}.`);
};

export const screenshotCommands: CommandHandlers<
  'takeScreenshot' | 'assertScreenshot' | 'waitForAnimationToEnd' | 'startRecording' | 'stopRecording'
> = {
  assertScreenshot,
  takeScreenshot: async (args, { actions, output, waitMs }) => {
    const out = inside(output, named(args.path, '.png'));
    const area = args.cropOn && (await actions.find(args.cropOn, waitMs)).bounds;
    await actions.act({ action: 'screenshot', out });
    if (area) await writeFile(out, await imageWorker.call('cropped', await readFile(out), area));
  },
  waitForAnimationToEnd: async ({ timeout = 15_000 }, { actions, session }) => {
    const isStill = async (): Promise<boolean> => {
      const [{ image: before }, { image: after }] = [session.frame, await actions.session.observe()];
      return !before || !after || (await changedShare(before, after)) <= STILL_SHARE;
    };
    const { timedOut } = await poll(isStill, { until: Boolean, timeoutMs: timeout });
    return timedOut && new CommandResult('passed', 'The screen was still changing at the timeout.');
  },
  startRecording: async (args, { device, signal, output, cleanups, session }) => {
    if (session.policy.forbids('record_screen'))
      throw newError.DENIED('A rule denies recording the screen.', 'Change the rules in Settings.');
    await cleanups.get('recording')?.();
    const file = inside(output, named(args.path, '.mp4'));
    await requireReplaceable(file, 'MP4');
    await mkdir(path.dirname(file), { recursive: true });
    const finish = new AbortController();
    const saved = requireFeature(device, 'video').record(MAX_RECORDING_MS, file, {
      signal,
      finish: finish.signal,
    });
    // A failure is reported when the recording is ended.
    saved.catch(() => undefined);
    let [isCut, hasSecret] = [false, false];
    const end = (): Promise<unknown> => {
      finish.abort();
      return saved.catch(() => undefined);
    };
    const { evidence, frame } = session;
    evidence?.guardVideo({
      end: () => ((isCut = true), end().finally(() => evidence.guardVideo(undefined))),
      discard: () => ((hasSecret = true), void end()),
    });
    evidence?.saw(frame.screen);
    cleanups.set('recording', async () => {
      cleanups.delete('recording');
      await end();
      evidence?.guardVideo(undefined);
      if (hasSecret) {
        await rm(file, { force: true });
        return new CommandResult('warned', 'The screen showed a secret, so the video is not saved.');
      }
      const said = `Saved ${shownPath((await saved).path)}.`;
      return isCut
        ? new CommandResult('warned', `${said} It ends where a secret or a password could be typed.`)
        : new CommandResult('passed', said);
    });
  },
  stopRecording: async (_, { cleanups }) =>
    (await cleanups.get('recording')?.()) ?? new CommandResult('skipped', 'Nothing is being recorded.'),
};
