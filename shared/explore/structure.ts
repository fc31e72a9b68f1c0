import { z } from 'zod';
import { isSystemUi } from '../screen/android';
import { isControl, isToggle, shortId, type Element, type Screen } from '../screen/model';
import { isButton, isContainer } from '../screen/node-traits';
import { nodesAbove } from '../selectors/match';
import { namesOf } from '../selectors/selector-generator';
import { comparable, oneLine, shorten } from '../text';

/** This many controls of one shape in a column, each with its own text, are the rows of a list. */
const MIN_ROWS = 3;
/** Screens that share this much of their structure are one screen. */
const SAME_SCREEN = 0.85;
const MAX_MENU_ROWS = 12;

/** Counters, clocks and generated ids vary in their digits. */
export const withoutNumbers = (text: string): string => text.replace(/[a-f\d]*\d[a-f\d:.,-]*/gi, '#');

/** Without the status bar and the keyboard. */
export const appElements = (screen: Screen): Element[] =>
  screen.elements.filter(({ node }) => {
    const own = screen.nodes[node];
    return own !== undefined && !isSystemUi(own);
  });

/** What kind of thing an element is, whatever it says. */
export function shapeOf({ node, role, id }: Element, { nodes }: Screen): string {
  const widget = nodes[node]?.className.replace(/.*\./, '') ?? '';
  // A list is scrollable only while it has enough rows.
  return `${role === 'list' ? 'text' : role} ${widget}#${withoutNumbers(shortId(id))}`;
}

/** The parts of an address's path, and of the route after its `#`, without their ids. */
export const routeOf = ({ pathname, hash }: URL): string[] =>
  `${pathname}/${/^#!?\//.test(hash) ? hash.replace(/^#!?|\?.*/g, '') : ''}`
    .split('/')
    .filter(Boolean)
    .map(withoutNumbers);

/** The last part of a longer path usually names a row, as in `/products/blue-mug`. */
export const sectionOf = (route: string[]): string =>
  `/${(route.length > 1 ? [...route.slice(0, -1), '*'] : route).join('/')}`;

const placeOf = ({ app, url }: Screen): string =>
  url !== undefined && URL.canParse(url) ? sectionOf(routeOf(new URL(url))) : app;

/** The only texts in them are the names of buttons and fields that have no id and are not rows. */
function featuresOf(screen: Screen): string[] {
  const shaped = appElements(screen)
    .filter((element) => element.label !== '' || isControl(element))
    .map((element) => ({ element, shape: shapeOf(element, screen) }));
  const columns = new Map<string, Set<string>>();
  const columnOf = ({ element, shape }: (typeof shaped)[number]): string => `${shape} ${element.bounds[0]}`;
  for (const each of shaped)
    columns.set(
      columnOf(each),
      (columns.get(columnOf(each)) ?? new Set<string>()).add(withoutNumbers(each.element.label)),
    );
  const features = shaped.map((each) => {
    const { element, shape } = each;
    const node = screen.nodes[element.node];
    const isRow = (columns.get(columnOf(each))?.size ?? 0) >= MIN_ROWS || element.texts.length > 2;
    // An id says more than a name, which may be translated. But all dialogs have the same ids, and all pages an Up icon.
    const isIdentified = element.id !== '' && !element.id.startsWith('android:');
    const isNamed =
      node &&
      !isIdentified &&
      (element.role === 'field' || (isButton(node) && node.text !== '' && !isToggle(element) && !isRow));
    const name = isNamed ? (namesOf(element)[0] ?? '') : '';
    return `${shape} ${shorten(withoutNumbers(comparable(name)), 40)}`.trim();
  });
  return [...new Set(features)].sort();
}

function menuOf(screen: Screen): Structure['menu'] {
  const rows = appElements(screen).filter(({ role, label, node }) => {
    const own = screen.nodes[node];
    return role === 'button' && label !== '' && own !== undefined && !isButton(own);
  });
  // A site's menus have addresses of their own.
  if (screen.url !== undefined || rows.length === 0) return undefined;
  const plain = (text = ''): string => shorten(withoutNumbers(comparable(text)), 40);
  return {
    title: plain(titleOf(screen)),
    rows: rows.slice(0, MAX_MENU_ROWS).map(({ texts }) => plain(texts[0])),
  };
}

export const structureSchema = z.object({
  /** The app, or the path of the address. */
  place: z.string(),
  /** The kinds of elements on the screen, each once. */
  features: z.array(z.string()),
  /** An app's menus are all built alike, so only their words tell them apart. */
  menu: z.object({ title: z.string(), rows: z.array(z.string()) }).optional(),
});
/** What a screen is recognised by. A clock, a counter or another row of a list does not change it. */
export type Structure = z.infer<typeof structureSchema>;

export const structureOf = (screen: Screen): Structure => ({
  place: placeOf(screen),
  features: featuresOf(screen),
  menu: menuOf(screen),
});

/** The details of two rows have other titles and the same choices. A scrolled list has the same title. */
const isOtherMenu = ({ menu: own }: Structure, { menu: other }: Structure): boolean =>
  own !== undefined &&
  other !== undefined &&
  own.title !== other.title &&
  own.rows.filter((row) => other.rows.includes(row)).length < own.rows.length / 2;

/** The item that has the structure most like this one, if they share at least that part of their features. */
export function mostAlike<Item extends { structures: Structure[] }>(
  structure: Structure,
  items: Item[],
  least = SAME_SCREEN,
): Item | undefined {
  const own = new Set(structure.features);
  let [best, highest]: [Item | undefined, number] = [undefined, 0];
  for (const item of items) {
    for (const other of item.structures) {
      if (other.place !== structure.place) continue;
      const shared = other.features.reduce((sum, feature) => sum + Number(own.has(feature)), 0);
      const all = own.size + other.features.length - shared;
      const likeness = all === 0 ? 1 : shared / all;
      if (likeness >= least && likeness > highest && !isOtherMenu(structure, other))
        [best, highest] = [item, likeness];
    }
  }
  return best;
}

export const isAmong = (structure: Structure, structures: Structure[], least?: number): boolean =>
  mostAlike(structure, [{ structures }], least) !== undefined;

/** A page's heading, or else its first plain text. */
export function titleElementOf(screen: Screen): Element | undefined {
  // An icon's description, such as "Navigate up", is no title.
  const isDrawn = ({ node, label, role }: Element): boolean =>
    (role === 'text' && screen.url === undefined) ||
    screen.nodes[node]?.text !== '' ||
    screen.nodes[node].description !== label;
  const named = appElements(screen).filter(
    (element) => /\p{L}/u.test(element.label) && element.role !== 'field' && isDrawn(element),
  );
  const texts = named.filter((element) => element.role === 'text' && !isControl(element));
  const isOutsideLists = ({ node }: Element): boolean => {
    const own = screen.nodes[node];
    return own !== undefined && !nodesAbove(own, screen).some(isContainer);
  };
  if (screen.url === undefined) return texts.find(isOutsideLists) ?? texts[0] ?? named[0];
  // A site's name and its menus come before its heading, whose single line is the highest.
  const lineHeight = ({ bounds: [left, top, right, bottom], label }: Element): number =>
    Math.min(bottom - top, (3 * (right - left)) / label.length);
  return texts.slice(0, 30).sort((a, b) => lineHeight(b) - lineHeight(a))[0] ?? named[0];
}

export const titleOf = (screen: Screen): string =>
  shorten(oneLine(titleElementOf(screen)?.texts[0] ?? 'Screen with no text'), 60);
