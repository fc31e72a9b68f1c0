import { useApp, type View } from './app-store';
import { useExplore, type ExplorePlace } from './explore-store';
import { closeRun, openRun, useLibrary } from './library-store';
import { type SuitesPlace, useSuites } from './suites-store';
import { useTests } from './tests-store';

type Library = ReturnType<typeof useLibrary.getState>;
type Tests = ReturnType<typeof useTests.getState>;

/** Where the person is. It is kept in the page's history, which a reload keeps too. */
interface Place {
  view: View;
  run?: string;
  library: Pick<Library, 'filter' | 'order' | 'cursor' | 'position'>;
  suites?: SuitesPlace;
  explore?: ExplorePlace;
  tests: Pick<Tests, 'file' | 'editor' | 'cursors'>;
}

/** Browsers refuse very frequent changes of the history. */
const UPDATE_AFTER_MS = 300;

function currentPlace(): Place {
  const { opened, filter, order, cursor, position } = useLibrary.getState();
  const { file, editor, cursors } = useTests.getState();
  return {
    view: useApp.getState().view,
    run: opened?.id,
    library: { filter, order, cursor, position },
    suites: useSuites.getState(),
    explore: useExplore.getState(),
    tests: { file, editor, cursors },
  };
}

function pageOf({ view, run, suites, explore }: Place): string {
  const within = { runs: run, suites: [suites?.tab, suites?.suite], explore: explore?.exploration };
  return [view, within[view as keyof typeof within]].join();
}

function goTo({ view, run, library, tests, suites, explore }: Place): void {
  if (explore) useExplore.setState(explore, true);
  if (suites) useSuites.setState(suites, true);
  if (run === undefined) closeRun();
  else void openRun(run);
  useLibrary.setState(library);
  if (view === 'tests') useTests.setState(tests);
  useApp.setState({ view });
}

/** Each view and each opened run is a page that Back returns to. */
export function followHistory(): void {
  if (history.state) {
    goTo(history.state as Place);
    useTests.setState((history.state as Place).tests);
  }
  let place = currentPlace();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const store = (): void => history.replaceState(place, '');
  const update = (): void => {
    const now = currentPlace();
    clearTimeout(timer);
    if (pageOf(now) === pageOf(place)) timer = setTimeout(store, UPDATE_AFTER_MS);
    else {
      store();
      history.pushState(now, '');
    }
    place = now;
  };
  store();
  // One click may change several stores, and is still one page.
  for (const { subscribe } of [useApp, useLibrary, useTests, useSuites, useExplore])
    subscribe(() => queueMicrotask(update));
  window.addEventListener('beforeunload', store);
  window.addEventListener('popstate', ({ state }) => {
    goTo(state as Place);
    place = currentPlace();
  });
  // A browser handles the mouse's Back and Forward buttons itself.
  if (window.tapwarden)
    window.addEventListener('mouseup', ({ button }) => button >= 3 && history.go(button === 3 ? -1 : 1));
}
