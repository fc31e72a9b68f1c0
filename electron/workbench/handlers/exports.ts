import type { Handlers } from '../../../shared/contract';
import type { exportMethods } from '../../../shared/methods/exports';
import type { Core } from '../core';
import { flowOfRun } from '../saved-flows';

export const exportHandlers = (core: Core): Handlers<keyof typeof exportMethods> => ({
  'flows.fromRun': ({ run, ...options }) => flowOfRun(core, run, options),
});
