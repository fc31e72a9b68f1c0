import type { Handlers } from '../../../shared/contract';
import type { analysisMethods } from '../../../shared/methods/analysis';
import { promptSchema, type reviewMethods } from '../../../shared/methods/review';
import { compareScreens, framesOf } from '../../runs/analysis/compare';
import { audit } from '../../runs/analysis/findings';
import { pixelDifference } from '../../runs/analysis/pixels';
import { readAttachment, readJsonAttachment, readLogLines } from '../../runs/store/attachments';
import type { Services } from '../../services/services';

export const reviewHandlers = (
  core: Services,
): Handlers<keyof typeof reviewMethods | keyof typeof analysisMethods> => ({
  'runs.read': ({ run }) => core.runs.read(run),
  'runs.file': ({ run, file }) => readAttachment(core.runs.folderOf(run), file, (bytes) => bytes),
  'runs.prompt': ({ run, file }) => readJsonAttachment(core.runs.folderOf(run), file, promptSchema),
  'runs.log': ({ run, files }) => readLogLines(core.runs.folderOf(run), files),
  'runs.frame': ({ run, files }) => core.runs.frame(run, files),
  'runs.audit': ({ run, sights, density }) => audit(core.runs, run, sights, density),
  'runs.compareScreens': ({ runs, frames }) => compareScreens(core.runs, runs, frames),
  'runs.pixelDifference': async ({ runs, frames }) =>
    pixelDifference(...(await framesOf(core.runs, runs, frames)), { draw: true }),
});
