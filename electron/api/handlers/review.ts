import type { Handlers } from '#shared/contract';
import { promptSchema, type reviewMethods } from '#shared/methods/review';
import { pixelDifference } from '../../images/operations';
import { compareScreens, framesOf } from '../../runs/analysis/compare';
import { audit } from '../../runs/analysis/findings';
import { readAttachment, readJsonAttachment, readLogLines } from '../../runs/store/attachments';
import type { Services } from '../../services/services';

export const reviewHandlers = (services: Services): Handlers<keyof typeof reviewMethods> => ({
  'runs.read': ({ run }) => services.runs.read(run),
  'runs.file': ({ run, file }) => readAttachment(services.runs.folderOf(run), file, (bytes) => bytes),
  'runs.prompt': ({ run, file }) => readJsonAttachment(services.runs.folderOf(run), file, promptSchema),
  'runs.log': ({ run, files }) => readLogLines(services.runs.folderOf(run), files),
  'runs.frame': ({ run, files }) => services.runs.frame(run, files),
  'runs.audit': ({ run, sights, density }) => audit(services.runs, run, sights, density),
  'runs.compareScreens': ({ runs, frames }) => compareScreens(services.runs, runs, frames),
  'runs.pixelDifference': async ({ runs, frames }) =>
    pixelDifference(...(await framesOf(services.runs, runs, frames)), { draw: true }),
});
