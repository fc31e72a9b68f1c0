import { explorationExportName } from '#shared/explore/exploration';
import {
  analysisOf,
  changesOf,
  coverageOf,
  reportOfExploration,
  saveExploredTest,
} from '../../services/explorations';
import { writeFileAtomic } from '../../system/atomic-write';
import type { ApiContext, AreaHandlers } from '../context';
import { saveExport } from './files';

export function explorationHandlers(context: ApiContext): AreaHandlers<'explorations'> {
  const { services, explorations: own } = context;
  const { explorations } = services;
  return {
    'explorations.start': (options) => own.start(options),
    'explorations.stop': ({ exploration }) => own.stop(exploration),
    'explorations.list': () => explorations.list(),
    'explorations.read': async ({ exploration: id }) => {
      // Asked first, because one that ends in between would seem to have been killed.
      const isRunning = await explorations.isRunning(id);
      const exploration = await explorations.read(id);
      return {
        exploration,
        isRunning,
        changes: isRunning ? undefined : await changesOf(services, exploration),
      };
    },
    'explorations.coverage': async ({ exploration }) =>
      coverageOf(services, await explorations.read(exploration)),
    'explorations.image': ({ exploration, screen }) => explorations.image(exploration, screen),
    'explorations.saveTest': (request) => saveExploredTest(services, request),
    'explorations.export': ({ exploration, download }) =>
      saveExport(context, explorationExportName(exploration), download, async (file) => {
        const masked = explorations.masked(await explorations.read(exploration));
        await writeFileAtomic(
          file,
          await reportOfExploration(services, masked, await analysisOf(services, masked)),
        );
        return [];
      }),
    'explorations.delete': ({ exploration }) => explorations.delete(exploration),
  };
}
