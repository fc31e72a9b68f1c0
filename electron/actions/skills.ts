import { newError } from '#shared/errors';
import { centreOf } from '#shared/geometry';
import { poll } from '#shared/poll';
import { fingerprint } from '#shared/screen/current';
import { findByText } from '#shared/screen/find';
import { complete, type Element, readable, type Screen } from '#shared/screen/model';
import { containsPhrase, oneLine, quoted } from '#shared/text';
import { requireFeature } from '../devices/device';
import { type ExecutionContext, type Executors, resultOutput } from './executor';
import { placeOf, SCROLL_MS, scrollPath } from './gestures';
import { scrolledIn } from './scrolled-in';
import { formatTarget, mainList, resolveTarget } from './target';

const MAX_SCROLLS = 20;

/** The screen with the keyboard hidden. */
async function clearView({ uncover }: ExecutionContext): Promise<Screen> {
  const { screen } = await uncover(({ screen: { keyboard } }) => centreOf(keyboard[0] ?? [0, 0, 0, 0]));
  return readable(screen);
}

/** Each new view of the page as it is scrolled to its end. */
async function* scrolled(
  from: Screen,
  direction: 'up' | 'down',
  { device, signal, settle }: ExecutionContext,
): AsyncGenerator<Screen> {
  for (let screen = from, scrolls = 0; scrolls < MAX_SCROLLS && mainList(screen); scrolls++) {
    await device.input.scroll(...scrollPath(screen, mainList(screen), direction), SCROLL_MS, signal);
    const next = readable(await settle());
    if (fingerprint(next) === fingerprint(screen) || next.window !== from.window) return;
    yield (screen = next);
  }
}

const textsOf = ({ elements }: Screen): string[] => elements.flatMap(({ label }) => oneLine(label) || []);

/** A field's value keeps its spaces and line ends. */
const wholeTextsOf = (elements: Element[]): string[] =>
  elements.flatMap(({ label, value }) => (value ? label : oneLine(label)) || []);

export const skillExecutors = {
  read_screen: async (_, context) => {
    const first = await clearView(context);
    let previous = first;
    const texts = wholeTextsOf(first.elements);
    let scrolls = 0;
    for await (const screen of scrolled(first, 'down', context)) {
      const [from, to] = scrollPath(previous, mainList(previous), 'down');
      texts.push(...wholeTextsOf(scrolledIn(previous, screen, from.y - to.y)));
      previous = screen;
      scrolls++;
    }
    const cut = scrolls === MAX_SCROLLS;
    const lines = cut ? [...texts, `[cut after ${MAX_SCROLLS} scrolls]`] : texts;
    return { output: { text: [...lines, ''].join('\n'), data: { texts, cut } } };
  },

  find_and_tap: async ({ query }, context) => {
    let screen = await clearView(context);
    const isVisible = (): boolean => findByText(screen, query, { titlesOnly: true }).length > 0;
    for (const direction of ['down', 'up'] as const) {
      if (isVisible()) break;
      for await (screen of scrolled(screen, direction, context)) if (isVisible()) break;
    }
    if (!isVisible()) {
      complete(screen);
      throw newError.TARGET_NOT_FOUND(
        `Nothing on this page matches ${quoted(query)}.`,
        'Use the same spelling as the screen.',
      );
    }
    const tap = { action: 'tap', text: query } as const;
    const target = resolveTarget(tap, screen);
    context.checkTarget(tap, { screen, target });
    const point = placeOf({ screen, target });
    await context.device.input.tap(point, context.signal);
    return {
      path: [point],
      confirm: () => `Tapped ${formatTarget(target, screen)}.`,
    };
  },

  wait_for_content: async ({ text, duration_ms = 15_000 }, { screen, settle }) => {
    const known = new Set(textsOf(screen));
    const wanted = (now: Screen): string[] =>
      textsOf(now).filter((label) => (text === undefined ? !known.has(label) : containsPhrase(label, text)));
    const { value: now } = await poll(settle, {
      until: (each) => wanted(each).length > 0,
      timeoutMs: duration_ms,
    });
    const texts = wanted(now);
    if (texts.length > 0) return resultOutput(texts.join('\n'), { texts });
    complete(now);
    const message = `${text === undefined ? 'Nothing new' : `No ${quoted(text)}`} showed within ${duration_ms / 1000} s.`;
    throw newError.CONTENT_TIMEOUT(message, 'Wait again, or look at what the screen shows instead.');
  },

  compose_email: async ({ to, subject, text }, { device, signal }) => {
    // A mailto link spells a space %20, where URLSearchParams would write +.
    const fields = new URLSearchParams({ ...(subject && { subject }), ...(text && { body: text }) })
      .toString()
      .replaceAll('+', '%20');
    const address = encodeURIComponent(to).replaceAll('%40', '@');
    await requireFeature(device, 'links').open(`mailto:${address}${fields && `?${fields}`}`, {}, signal);
    return {};
  },
} satisfies Partial<Executors>;
