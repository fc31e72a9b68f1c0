import { isAmong, mostAlike, structureOf, titleOf } from '#shared/explore/structure';
import type { Screen } from '#shared/screen/model';
import type { AppScreen, Arrival, Tally } from './map-model';

/** These bound the map of an app whose content never ends. */
const MAX_STRUCTURES = 20;
const MAX_SCREENS = 2000;
/** Scrolling and typing stay on a screen, unless hardly anything of it is left. */
const STILL_THE_SCREEN = 0.25;
/** A page with an open panel or a message is the same page. An app that has one address has several. */
const SAME_ADDRESS = 0.5;

/** Which of the app's screens this is. A new one is added to them. */
export function recognise(
  screens: AppScreen[],
  screen: Screen,
  { staysOn, list }: Arrival,
  ofAddress?: AppScreen,
): AppScreen {
  const structure = structureOf(screen);
  const least = screen.url === undefined ? STILL_THE_SCREEN : Number.MIN_VALUE;
  const own =
    (staysOn && mostAlike({ ...structure, menu: undefined }, [staysOn], least)) ??
    mostAlike(structure, screens) ??
    (ofAddress && mostAlike(structure, [ofAddress], SAME_ADDRESS)) ??
    // What the rows of a long list lead to is one screen, even if each has its own title and rows.
    (list &&
      mostAlike(
        { ...structure, menu: undefined },
        screens.filter((each) => each.list === list),
      )) ??
    screens[MAX_SCREENS - 1] ??
    add(screens, screen, list);
  if (own.structures.length < MAX_STRUCTURES && !isAmong(structure, own.structures, 1))
    own.structures.push(structure);
  return own;
}

function add(screens: AppScreen[], screen: Screen, list?: Tally): AppScreen {
  const added: AppScreen = {
    id: screens.length,
    title: titleOf(screen),
    structures: [],
    hasImage: false,
    isBlank: false,
    assertion: '',
    accessibility: [],
    views: new Map(),
    moves: new Map(),
    groups: new Map(),
    skipped: new Map(),
    list,
  };
  screens.push(added);
  return added;
}
