import type { Handlers } from '../../../shared/contract';
import type { analysisMethods } from '../../../shared/methods/analysis';
import { audit } from '../../runs/findings';
import type { Core } from '../core';

export const analysisHandlers = (core: Core): Handlers<keyof typeof analysisMethods> => ({
  'runs.frame': ({ run, files }) => core.runs.frame(run, files),
  'runs.audit': ({ run, sights, density }) => audit(core.runs, run, sights, density),
});
