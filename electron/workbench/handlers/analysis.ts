import type { Handlers } from '../../../shared/contract';
import type { analysisMethods } from '../../../shared/methods/analysis';
import { compareScreens, framesOf } from '../../runs/compare';
import { audit } from '../../runs/findings';
import { pixelDifference } from '../../runs/pixels';
import type { Core } from '../core';

export const analysisHandlers = (core: Core): Handlers<keyof typeof analysisMethods> => ({
  'runs.frame': ({ run, files }) => core.runs.frame(run, files),
  'runs.audit': ({ run, sights, density }) => audit(core.runs, run, sights, density),
  'runs.compareScreens': ({ runs, frames }) => compareScreens(core.runs, runs, frames),
  'runs.pixelDifference': async ({ runs, frames }) =>
    pixelDifference(...(await framesOf(core.runs, runs, frames)), { draw: true }),
});
