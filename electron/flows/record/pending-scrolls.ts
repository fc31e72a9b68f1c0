import { scrollTo } from '#shared/flows/element-steps';
import type { Selector } from '#shared/flows/selector';
import type { Line } from '#shared/flows/yaml-writer';
import { type Bounds, heightOf } from '#shared/geometry';
import { fingerprint } from '#shared/screen/current';
import type { Element, Screen } from '#shared/screen/model';
import { elementOf, matchesOf } from '#shared/selectors/match';

export type Direction = 'up' | 'down' | 'left' | 'right';

const FINGER = { up: 'DOWN', left: 'RIGHT', right: 'LEFT' };
/** Of the screen's height. A smaller list may be a picker, where scrolling chooses a value. */
const MIN_PAGE_SHARE = 0.4;

interface ScrolledPage {
  /** The page before its first scroll, which is how a replay finds it. */
  from: Screen;
  to: Screen;
  directions: Direction[];
  /** Set if the scrolling may have done more than show other rows. */
  hasEffect: boolean;
}

const scrollLine = (direction: Direction): Line =>
  direction === 'down'
    ? { command: 'scroll' }
    : { command: 'swipe', value: { direction: FINGER[direction] } };

function isSamePage(a: Screen, b: Screen): boolean {
  const labels = new Set(b.elements.map(({ label }) => label));
  const kept = a.elements.filter(({ label }) => labels.has(label));
  return a.window === b.window && a.url === b.url && kept.length * 2 >= a.elements.length;
}

const describe = ({ label, caption, state }: Element): string =>
  JSON.stringify([label, caption, state.includes('disabled')]);

/** The edge of a list may cut off a row, and a flow does not touch a row that is only partly there. */
const isSameSize = (a: Element, b: Element): boolean => heightOf(a.bounds) >= heightOf(b.bounds) - 1;

/** Scrolls that are written only once a later step needs them. */
export class PendingScrolls {
  private pages: ScrolledPage[] = [];

  /** `list` is the area that was scrolled, if that is known. */
  add(direction: Direction, before: Screen, after: Screen, list?: Bounds): void {
    if (fingerprint(before) === fingerprint(after)) return;
    const { from = before, directions = [], hasEffect = false } = this.remove(before) ?? {};
    if (fingerprint(from) === fingerprint(after)) return;
    const isSmall = list !== undefined && heightOf(list) < before.height * MIN_PAGE_SHARE;
    this.pages.push({
      from,
      to: after,
      directions: [...directions, direction],
      hasEffect: hasEffect || isSmall || direction === 'left' || direction === 'right',
    });
  }

  clear(): void {
    this.pages = [];
  }

  /** The scrolls of this page, for a step that depends on its exact position. */
  take(screen: Screen): Line[] {
    return this.remove(screen)?.directions.map(scrollLine) ?? [];
  }

  /** The steps that bring an element into view. There are none if it was in view without scrolling. */
  reveal(selector: Selector, element: Element | undefined, screen: Screen): Line[] {
    const page = this.find(screen);
    if (!page) return [];
    const [match] = matchesOf(selector, page.from);
    const earlier = match && elementOf(match, page.from);
    const isSame = earlier && element && describe(earlier) === describe(element);
    if (isSame && isSameSize(earlier, element) && !page.hasEffect) return [];
    // A search would stop at once, at another element or with the scrolling left undone.
    if (selector.index !== undefined || selector.optional || match) return this.take(screen);
    this.remove(screen);
    const times = (direction: Direction): number =>
      page.directions.filter((each) => each === direction).length;
    // The person may have scrolled too far, and then back.
    const [direction] = [...page.directions].reverse().sort((a, b) => times(b) - times(a));
    return [scrollTo(selector, direction)];
  }

  private find(screen: Screen): ScrolledPage | undefined {
    return this.pages.findLast(({ to }) => isSamePage(to, screen));
  }

  private remove(screen: Screen): ScrolledPage | undefined {
    const page = this.find(screen);
    this.pages = this.pages.filter((each) => each !== page);
    return page;
  }
}
