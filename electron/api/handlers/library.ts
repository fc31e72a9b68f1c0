import type { Handlers } from '#shared/contract';
import type { libraryMethods } from '#shared/methods/library';
import type { Services } from '../../services/services';

export const libraryHandlers = ({
  runs,
  library,
  preferences,
}: Services): Handlers<keyof typeof libraryMethods> => ({
  'runs.list': () => runs.list(),
  'runs.annotations': ({ run }) => library.annotations(run),
  'runs.annotate': ({ run, change }) => library.annotate(run, change),
  'runs.delete': (chosen) => library.delete(chosen.runs),
  'runs.restore': (chosen) => library.restore(chosen.runs, chosen.deletedAt),
  // The window already says so when the settings cannot be read.
  'runs.applyRetention': async () =>
    library.applyRetention((await preferences.settings().catch(() => undefined))?.keepDays),
  'trash.list': () => library.trash.list(),
  'trash.empty': () => library.emptyTrash(),
});
