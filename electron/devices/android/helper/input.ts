import { newError } from '#shared/errors';
import { type Bounds, centreOf, type Point, subtract } from '#shared/geometry';
import type { Track } from '../../device';
import { readWindows } from '../hierarchy/helper-windows';
import { injectionRefused } from '../input/shell-input';
import { type SnapshotHelper, unlessHelperError } from './helper';
import { HelperError } from './protocol';

const MAX_STILL_FINGERS = 5;

/** Input through the helper. Each method gives false if it sent nothing, and never sends anything twice. */
export class HelperInput {
  constructor(private readonly helper: SnapshotHelper) {}

  tap({ x, y }: Point, signal: AbortSignal): Promise<boolean> {
    return this.send({ kind: 'tap', x, y }, signal);
  }

  pressKey(keyCode: number, signal: AbortSignal): Promise<boolean> {
    return this.send({ kind: 'key', keyCode }, signal);
  }

  /** The helper can only replace all of a field's text, so the new text is put in at the cursor here. */
  async type(text: string, signal: AbortSignal): Promise<boolean> {
    if (!this.helper.hasSession) return false;
    const snapshot = await this.helper.snapshot('session', signal).catch(unlessHelperError);
    const { field, keyboard = [] } = snapshot ? await readWindows(snapshot) : {};
    // Android gives the text of a password field as dots.
    if (!field || (field.isPassword && field.text !== '')) return false;
    // It touches the field first, and a touch on the keyboard would type a letter.
    const [uncovered] = keyboard.reduce<Bounds[]>(
      (parts, cover) => parts.flatMap((part) => subtract(part, cover)),
      [field.bounds],
    );
    if (!uncovered) return false;
    const [start, end] = field.selection;
    const whole = field.text.slice(0, start) + text + field.text.slice(end);
    return this.send({ kind: 'fill', ...centreOf(uncovered), text: whole }, signal);
  }

  /** Two fingers that move, or up to five that stay where they are. */
  async gesture(tracks: Track[], signal: AbortSignal): Promise<boolean> {
    const isStill = tracks.every((track) => track.every(({ x, y }) => x === track[0]?.x && y === track[0].y));
    const kind = tracks.length === 2 ? 'transform' : isStill && tracks.length <= MAX_STILL_FINGERS && 'tap';
    if (!kind || !(await this.helper.check(true, signal))) return false;
    const durationMs = tracks[0]?.at(-1)?.offsetMs ?? 0;
    const pointers = tracks.map((samples, pointerId) => ({ pointerId, samples }));
    const plan = { protocol: 'android-touch-plan-v1', kind, durationMs, pointers };
    return this.helper.gesture(plan, durationMs, signal).then(() => true, notSent);
  }

  private async send(payload: object, signal: AbortSignal): Promise<boolean> {
    return (
      this.helper.hasSession &&
      this.helper.ask({ command: 'input', payload }, signal).then(() => true, notSent)
    );
  }
}

function notSent(error: unknown): false {
  if (!(error instanceof HelperError)) throw error;
  if (!error.mayHaveActed) return false;
  if (/injection was refused|INJECT_EVENTS|injectInputEvent returned false/.test(error.message))
    throw injectionRefused();
  throw newError.ACTION_INTERRUPTED(
    `The snapshot helper failed during this action (${error.message}), which may or may not have reached the device.`,
    'It was not sent again. Look at the screen to see what arrived.',
  );
}
