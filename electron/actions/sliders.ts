import type { Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import { centreOf, heightOf, type Point, widthOf } from '#shared/geometry';
import type { Element, Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { quoted } from '#shared/text';
import type { ActionResult, ExecutionContext, Executor } from './executor';

const MAX_KEY_PRESSES = 500;
const MAX_CORRECTIONS = 3;
const DRAG_MS = 1000;
const PERCENTAGE = /^(\d+(?:\.\d+)?)\s?%$/;

/** From 0 to 1, if the text is a percentage. */
function shareIn(text: string): number | undefined {
  const [, percent] = PERCENTAGE.exec(text) ?? [];
  return percent === undefined ? undefined : Number(percent) / 100;
}

/** Where the thumb is at a share of the way. It stops half its own size before each end. */
function pointAt({ bounds }: Element, share: number): Point {
  const [width, height, centre] = [widthOf(bounds), heightOf(bounds), centreOf(bounds)];
  const offset = Math.round((share - 0.5) * Math.abs(width - height));
  return width >= height ? { ...centre, x: centre.x + offset } : { ...centre, y: centre.y - offset };
}

/** The slider on a later screen. Its value, and so its label, has changed, and its thumb may have moved. */
function sameSlider(slider: Element, before: Screen, after: Screen): Element | undefined {
  const sliders = ({ elements }: Screen): Element[] => elements.filter(({ role }) => role === 'slider');
  const ref = before.nodes[slider.node]?.ref;
  if (ref !== undefined) return sliders(after).find(({ node }) => after.nodes[node]?.ref === ref);
  const isSamePage = before.window === after.window && sliders(before).length === sliders(after).length;
  return isSamePage ? sliders(after)[sliders(before).indexOf(slider)] : undefined;
}

export const setSlider: Executor<'set_slider'> = async ({ value }, context) => {
  const slider = context.target.element;
  if (slider?.role !== 'slider')
    throw newError.TARGET_NOT_FOUND(
      `${slider ? elementName(slider) : 'That'} is not reported as a slider.`,
      'Drag its thumb, or tap it and press the arrow keys.',
    );
  const [share, { min, max, now } = {}] = [shareIn(value), slider.range];
  if (min !== undefined && max !== undefined && now !== undefined) {
    const wanted = share === undefined ? Number(value) : min + share * (max - min);
    if (wanted >= min && wanted <= max)
      return (context.device.mouse ? setByKeys : setByTaps)(
        slider,
        wanted,
        (wanted - min) / (max - min || 1),
        context,
      );
    throw newError.SETTING_FAILED(`The slider goes from ${min} to ${max}.`, 'Give a value in that range.');
  }
  if (share !== undefined && share <= 1) return setByTouch(slider, share, context);
  throw newError.SETTING_FAILED(
    'The device does not report the range of this slider.',
    'Give a percentage from 0% to 100%.',
  );
};

/** A click comes near the value, and the arrow keys then make it exact. */
async function setByKeys(
  slider: Element,
  wanted: number,
  share: number,
  { device, screen, signal, settle, uncover }: ExecutionContext,
): Promise<ActionResult> {
  const { target } = await uncover(() => pointAt(slider, share));
  const point = target.point ?? pointAt(slider, share);
  await device.input.tap(point, signal);
  let settled = await settle();
  const current = (): Element | undefined => sameSlider(slider, screen, settled);
  const valueNow = (): number => current()?.range?.now ?? NaN;

  let step: number | undefined;
  // Without the focus, the keys would go to another control.
  for (let round = 0; round < MAX_CORRECTIONS && current()?.state.includes('focused'); round++) {
    const before = valueNow();
    const presses = step === undefined ? 1 : Math.round(Math.abs(wanted - before) / step);
    if (before === wanted || !(presses > 0 && presses <= MAX_KEY_PRESSES)) break;
    await device.input.pressKeys(Array<Key>(presses).fill(wanted > before ? 'UP' : 'DOWN'), signal);
    settled = await settle();
    step ??= Math.abs(valueNow() - before);
  }
  return { path: [point], settled, confirm: () => confirmValue(valueNow(), wanted, (step ?? 0) / 2) };
}

/** A tap gives a phone's slider no focus, so each further tap corrects the last by its error. */
async function setByTaps(
  slider: Element,
  wanted: number,
  share: number,
  { device, screen, signal, settle, uncover }: ExecutionContext,
): Promise<ActionResult> {
  const shown = (await uncover(() => pointAt(slider, share))).target.element ?? slider;
  const { min = 0, max = 0 } = slider.range ?? {};
  const path: Point[] = [];
  let [aim, now, settled] = [share, NaN, screen];
  while (path.length <= MAX_CORRECTIONS && now !== wanted && !Number.isNaN(aim)) {
    const point = pointAt(shown, aim);
    path.push(point);
    await device.input.tap(point, signal);
    settled = await settle();
    now = sameSlider(slider, screen, settled)?.range?.now ?? NaN;
    aim = Math.min(1, Math.max(0, aim + (wanted - now) / (max - min)));
  }
  const perPixel = (max - min) / Math.max(widthOf(shown.bounds), heightOf(shown.bounds));
  const tolerance = Math.max(perPixel, Number.isInteger(now) && max - min > 1 ? 0.5 : 0);
  return { path, settled, confirm: () => confirmValue(now, wanted, tolerance) };
}

function confirmValue(now: number, wanted: number, tolerance: number): string {
  if (Number.isNaN(now)) return 'Sent. The slider could not be read back.';
  if (Math.abs(now - wanted) <= tolerance + 1e-9)
    return `The slider is now at ${now}${now === wanted ? '' : ', which is its nearest step'}.`;
  throw newError.SETTING_FAILED(
    `The slider is at ${now}, and not at ${wanted}.`,
    'It may be read-only, or another slider may limit it. Try to drag it.',
  );
}

/** A slider of iOS moves only by its thumb, and reports where that is. One of Android moves to a tap. */
async function setByTouch(
  slider: Element,
  share: number,
  { device, signal, uncover }: ExecutionContext,
): Promise<ActionResult> {
  const { screen, target } = await uncover(() => pointAt(slider, share));
  const shown = target.element ?? slider;
  const from = shareIn(screen.nodes[shown.node]?.text ?? '');
  const [start, end] = [pointAt(shown, from ?? share), pointAt(shown, share)];
  await (from === undefined ? device.input.tap(end, signal) : device.input.drag(start, end, DRAG_MS, signal));
  return {
    path: from === undefined ? [end] : [start, end],
    confirm: (after) => {
      const text = after.nodes[sameSlider(shown, screen, after)?.node ?? -1]?.text;
      return text
        ? `The slider now shows ${quoted(text)}.`
        : 'Sent. The slider does not report its value, which may be a little different.';
    },
  };
}
