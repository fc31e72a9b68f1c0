import type { Exploration, MappedScreen } from '#shared/explore/exploration';
import type { AppMap } from './app-map';
import { outcomesOf, type AppScreen, type Edge, type TakenStep } from './map-model';
import { waysFrom } from './choose-move';

/** A walk without the parts that came back to a view. What changed a view without leaving it stays. */
export function withoutDetours(walk: TakenStep[]): TakenStep[] {
  const kept: TakenStep[] = [];
  for (const taken of walk) {
    const left = kept.findIndex(({ from, to }) => from === taken.to && to !== from);
    if (left >= 0 && taken.from !== taken.to) kept.length = left;
    else if (taken.hadEffect || taken.from !== taken.to) kept.push(taken);
  }
  return kept;
}

const edgesOf = ({ views }: AppScreen): Edge[] => [...views.values()].flatMap(({ edges }) => edges);

function untriedOn({ moves }: AppScreen): string[] {
  const [offered, tried] = [new Map<string, string>(), new Set<string>()];
  for (const { steps, tries, isExcluded } of moves.values()) {
    for (const step of steps) {
      if (step.kind !== 'tap' && step.kind !== 'type') continue;
      if (tries > 0) tried.add(step.control.key);
      else if (!isExcluded) offered.set(step.control.key, step.control.name);
    }
  }
  return [...offered].flatMap(([key, name]) => (tried.has(key) ? [] : name));
}

/** Everything was tried, and nothing leads away. A browser's Back always does, so it does not count. */
function isDeadEnd(screen: AppScreen, untried: string[], isSite: boolean): boolean {
  if (screen.id === 0 || untried.length > 0 || screen.skipped.size > 0) return false;
  return edgesOf(screen).every(({ move: { steps, tries }, outcomes }) => {
    const kind = steps.at(-1)?.kind;
    if (kind === 'back' && isSite) return true;
    if (tries === 0) return steps.length > 1 || kind === 'long_press';
    // A move that was tried from another view has no outcome here. One that left the app has an empty one.
    return !outcomes || (outcomes.size > 0 && [...outcomes.keys()].every((view) => view.screen === screen));
  });
}

/** Where an action has had several results, it depends on what was done before. Only a walk shows that. */
const isReliable = (edge: Edge): boolean =>
  new Set(outcomesOf(edge).map(([{ screen }]) => screen)).size === 1;

/** The map as it is stored and shown. */
export function summarise(
  { screens, root }: AppMap,
  isSite: boolean,
): Pick<Exploration, 'screens' | 'transitions'> {
  const ways = root && waysFrom(root, isReliable);
  const shortest = new Map<AppScreen, TakenStep[]>(root && [[root.screen, []]]);
  for (const [view, wayTo] of ways ?? []) {
    for (const [{ screen }, taken] of view.edges.filter(isReliable).flatMap(outcomesOf)) {
      // The way must end on the page that the thumbnail shows.
      const way = taken.at(-1)?.title === screen.title ? [...wayTo(), ...taken] : undefined;
      if (way && way.length < (shortest.get(screen)?.length ?? Infinity)) shortest.set(screen, way);
    }
  }
  const mapped = screens.map((screen): MappedScreen => {
    const { id, title, structures, hasImage, isBlank, assertion, accessibility } = screen;
    const untried = untriedOn(screen);
    return {
      ...{ id, structures, hasImage, isBlank, assertion, accessibility, untried },
      title: isBlank ? 'Blank screen' : title,
      isDeadEnd: isDeadEnd(screen, untried, isSite),
      path: (shortest.get(screen) ?? screen.walked ?? []).map(({ words, yaml }) => ({ words, yaml })),
      skipped: [...screen.skipped].map(([words, reason]) => ({ words, reason })),
    };
  });
  const transitions = screens.flatMap((screen) => {
    const outcomes = edgesOf(screen).flatMap(outcomesOf);
    const words = new Map<number, string>();
    for (const [to, taken] of outcomes.sort(([, a], [, b]) => a.length - b.length))
      if (to.screen !== screen && !words.has(to.screen.id))
        words.set(to.screen.id, taken.at(-1)?.words ?? '');
    return [...words].map(([to, text]) => ({ from: screen.id, to, words: text }));
  });
  return { screens: mapped, transitions };
}
