import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sleep, withDeadline } from '#shared/abort';
import {
  beatsOf,
  lengthOf,
  MAX_COMPOSITE_MS,
  type Part,
  pointersIn,
  type PointerStep,
} from '#shared/actions/composite';
import { newError, TapwardenError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import { count } from '#shared/text';
import type { Pointers, TextInput } from '../devices/device';
import { timed } from './captures';
import { type ActionResult, type ExecutionContext, type Executor, resultOutput } from './executor';
import { pressKey } from './navigation';
import { pointOn, tracksOf } from './tracks';
import { withTextInput } from './typing';

const MOVE_EVERY_MS = 16;
/** The extra time is for a device with slow taps, typing and screenshots. */
const TIMEOUT_MS = MAX_COMPOSITE_MS * 1.5;

export const composite: Executor<'composite'> = async ({ steps }, context) => {
  const { device, signal } = context;
  const pointers = await device.input.pointers(signal);
  if (Number(pointersIn(steps)) > pointers.most) {
    if (await playWhole(steps, context)) return {};
    throw newError.NOT_SUPPORTED(
      `${device.name} supports ${count(pointers.most, 'pointer')} with its current input method, and this action needs more. Nothing was sent.`,
      pointers.most === 0
        ? 'Through WebDriver, all fingers go down first and come up last, with only moves and waits between.'
        : 'Without scrcpy, the snapshot helper can move two fingers that go down together and come up together.',
    );
  }
  const player = new CompositePlayer(pointers, await textInputsFor(steps, context));
  const onTimeout = (): Error =>
    newError.ACTION_INTERRUPTED(`The steps took more than ${TIMEOUT_MS / 1000} s.`, 'Send fewer steps.');
  try {
    await withDeadline({ ms: TIMEOUT_MS, signal, onTimeout }, (inTime) =>
      player.play(steps, { ...context, signal: inTime }),
    );
  } catch (thrown) {
    const { code, message, next } = TapwardenError.from(thrown);
    throw signal.aborted
      ? thrown
      : new TapwardenError(code, `After ${count(player.done, 'step')}: ${message}`, next);
  } finally {
    await player.letGo();
  }
  return effectOf(player.images, context);
};

async function playWhole(
  steps: Part[],
  { device: { input }, signal, checkPart }: ExecutionContext,
): Promise<boolean> {
  const tracks = tracksOf(steps);
  const first = tracks?.[0]?.[0];
  if (!tracks || !first || !input.gesture) return false;
  await checkPart?.({ action: 'tap', x: first.x, y: first.y });
  return input.gesture(tracks, signal);
}

/** Every text is checked first, so that a text that cannot be typed stops the action before it begins. */
async function textInputsFor(
  parts: Part[],
  { device, secrets, signal }: ExecutionContext,
): Promise<Map<Part, TextInput>> {
  const textInputs = new Map<Part, TextInput>();
  for (const part of parts) {
    if (part.action !== 'type') continue;
    if (secrets.occurIn(part.text))
      throw newError.TEXT_UNSUPPORTED(
        'A composite cannot type a secret, because it does not check which field has the focus.',
        'Use the action type for it.',
      );
    textInputs.set(part, await device.textInputFor(part.text, false, signal));
  }
  return textInputs;
}

class CompositePlayer {
  readonly images: Uint8Array[] = [];
  done = 0;
  private readonly down = new Map<number, Point>();

  constructor(
    private readonly pointers: Pointers,
    private readonly textInputs: Map<Part, TextInput>,
  ) {}

  async play(parts: Part[], context: ExecutionContext): Promise<void> {
    for (const beat of beatsOf(parts)) {
      context.signal.throwIfAborted();
      await (Array.isArray(beat) ? this.glide(beat, context.signal) : this.perform(beat, context));
      this.done += [beat].flat().length;
    }
  }

  async letGo(): Promise<void> {
    if (this.down.size > 0) await this.pointers.release(this.down);
  }

  private async perform(part: Exclude<Part, PointerStep>, context: ExecutionContext): Promise<void> {
    const { device, signal, checkPart } = context;
    switch (part.action) {
      case 'tap':
        await checkPart?.(part);
        return device.input.tap(part, signal);
      case 'down': {
        const point = { x: part.x, y: part.y };
        // Further fingers make a gesture, and reading the screen would turn it into a long press.
        if (this.down.size === 0) await checkPart?.({ action: 'tap', ...point });
        this.down.set(part.pointer ?? 0, point);
        return this.pointers.send('down', part.pointer ?? 0, point, signal);
      }
      case 'up':
        await this.pointers.send('up', part.pointer ?? 0, this.placeOf(part), signal);
        return void this.down.delete(part.pointer ?? 0);
      case 'type':
        await checkPart?.(part);
        return withTextInput(this.textInputs.get(part) as TextInput, context, (chosen) =>
          chosen.type(part.text, signal),
        );
      case 'press':
        await checkPart?.(part);
        return pressKey(part.key, context).then(() => undefined);
      case 'wait':
        return sleep(part.duration_ms, signal);
      case 'screenshot':
        await checkPart?.(part);
        await device.capture.assertAllowed?.(signal);
        return void this.images.push(await context.picture());
    }
  }

  /** Each position is computed from the clock, so a slow device gets fewer events in the same time. */
  private async glide(moves: PointerStep[], signal: AbortSignal): Promise<void> {
    const [started, origins] = [performance.now(), moves.map((move) => this.placeOf(move))];
    for (let elapsed = -1; elapsed < lengthOf(moves);) {
      await sleep(Math.min(MOVE_EVERY_MS, lengthOf(moves) - elapsed), signal);
      elapsed = performance.now() - started;
      for (const [which, move] of moves.entries()) {
        const [{ pointer = 0 }, point] = [move, pointOn(origins[which] ?? move, move, elapsed)];
        this.down.set(pointer, point);
        await this.pointers.send('move', pointer, point, signal);
      }
    }
  }

  private placeOf({ pointer = 0 }: { pointer?: number }): Point {
    return this.down.get(pointer) ?? { x: 0, y: 0 };
  }
}

async function effectOf(
  images: Uint8Array[],
  { returnsImages, hostPath }: ExecutionContext,
): Promise<ActionResult> {
  if (images.length === 0) return {};
  if (returnsImages) return { output: { text: `Took ${count(images.length, 'screenshot')}.\n`, images } };
  const folder = await hostPath(timed('composite'));
  await mkdir(folder, { recursive: true });
  const paths = images.map((_, position) => path.join(folder, `${position + 1}.png`));
  await Promise.all(paths.map((file, position) => writeFile(file, images[position] ?? '')));
  return resultOutput(paths.join('\n'), { paths });
}
