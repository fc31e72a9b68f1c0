import { manualStepSchema } from '#shared/cases/manual-step';
import { centreOf, type Point } from '#shared/geometry';
import type { FrameFiles } from '#shared/runs/events';
import { failingPosition, type Run, type Step, takenOf } from '#shared/runs/fold';
import { elementAt } from '#shared/screen/find';
import type { Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';

export interface ReproductionStep {
  words: string;
  step?: number;
}

export type ScreenLoader = (frame: FrameFiles | undefined) => Promise<Screen | undefined>;

/** These change nothing on the device. */
const ONLY_LOOKS = new Set(
  'remember ask_user done ping date list_apps screenshot record_screen frames clipboard_get pull'.split(' '),
);
/** Refusals that come before any input, though the action has begun. */
const NEVER_SENT =
  /^(TARGET_|DENIED|NEEDS_APPROVAL|NO_FIELD|APP_NOT_FOUND|SECRET_MISSING|TEXT_UNSUPPORTED|PATH_NOT_ALLOWED)/;

const reachedDevice = (step: Step): boolean =>
  step.crash !== undefined ||
  (step.startedAt !== undefined &&
    !NEVER_SENT.test(step.result?.code ?? '') &&
    !ONLY_LOOKS.has(takenOf(step).action.action));

function regionOf({ x, y }: Point, { width, height }: Screen): string {
  const third = (share: number, low: string, high: string): string =>
    share < 1 / 3 ? low : share > 2 / 3 ? high : '';
  const region = `${third(y / height, 'top', 'bottom')} ${third(x / width, 'left', 'right')}`.trim();
  return region ? `at the ${region} of the screen` : 'in the middle of the screen';
}

function placeOf(point: Point, screen: Screen | undefined): string {
  const pixels = `${point.x},${point.y}`;
  if (!screen) return pixels;
  const element = elementAt(screen, point);
  return element?.label && !element.scrollable
    ? elementName(element)
    : `the point ${regionOf(point, screen)} (${pixels})`;
}

const directionOf = (from: Point, to: Point): string =>
  Math.abs(to.x - from.x) > Math.abs(to.y - from.y)
    ? to.x > from.x
      ? 'right'
      : 'left'
    : to.y > from.y
      ? 'down'
      : 'up';

/** A step's words without the indices and pixels that only Tapwarden can follow. */
async function plainWords(step: Step, screenOf: ScreenLoader): Promise<string> {
  const { action, words, target } = takenOf(step);
  const { x1, y1, x2, y2 } = action;
  if (typeof x1 === 'number' && typeof y1 === 'number' && typeof x2 === 'number' && typeof y2 === 'number') {
    const [from, to, screen] = [{ x: x1, y: y1 }, { x: x2, y: y2 }, await screenOf(step.before)];
    return action.action === 'drag'
      ? `Drag ${placeOf(from, screen)} to ${placeOf(to, screen)}`
      : `Swipe ${directionOf(from, to)} from ${placeOf(from, screen)}`;
  }
  if (action.action === 'launch' && action.fresh) return `${words} on its first page`;
  if (!target) return words;

  const screen = await screenOf(step.before);
  const point = centreOf(target.bounds);
  const element = screen && (target.index ? screen.elements[target.index - 1] : elementAt(screen, point));
  const unnamed = element && `${element.role} ${element.index}`;
  // What is in quotes is the screen's or the person's, and stays as it is.
  return words.replace(
    /"[^"]*"|(\d+,\d+ on )|(\d+,\d+)|\b[a-z]+ \d+\b/g,
    (found, onLabel?: string, bare?: string) => {
      if (onLabel) return '';
      if (bare) return placeOf(point, screen);
      if (!element || found !== unnamed) return found;
      const neighbour = element.caption ? `next to "${element.caption}"` : regionOf(point, screen);
      return `the unlabelled ${element.role} ${neighbour}`;
    },
  );
}

/** What a person must do to bring the device to where the run went wrong. */
export async function reproductionSteps(run: Run, screenOf: ScreenLoader): Promise<ReproductionStep[]> {
  // A planner may recover from a failed step, and fail later. After a failed step, a flow only runs its closing steps.
  const last = run.crashed || run.start.kind === 'flow' ? failingPosition(run) : undefined;
  const entries = run.timeline.slice(0, last === undefined ? undefined : last + 1);
  const steps = entries.filter((entry) => entry.kind === 'step').filter(reachedDevice);
  const instructions: ReproductionStep[] = [];
  const [first] = steps;
  if (
    first &&
    !/^(launch|switch_app|stop_app|clear_app_data|open_|home|install)/.test(takenOf(first).action.action)
  ) {
    const app = (await screenOf(first.before))?.app;
    if (app) instructions.push({ words: `Begin with ${app} in front` });
  }
  for (const [position, step] of entries.entries()) {
    // A tester may have done a manual step on the device itself, where no action is recorded.
    const manual = step.kind === 'command' && manualStepSchema.safeParse(step.result.check?.manual).data;
    if (manual && entries[position - 1]?.kind !== 'step') instructions.push({ words: manual.action });
    if (step.kind !== 'step' || !reachedDevice(step)) continue;
    const commandResult = !step.result
      ? ' (the run ended during this)'
      : step.result.ok || step.crash
        ? ''
        : ' (this failed)';
    instructions.push({ step: step.number, words: (await plainWords(step, screenOf)) + commandResult });
  }
  return instructions;
}
