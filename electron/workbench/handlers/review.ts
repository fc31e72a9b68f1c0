import type { Handlers } from '../../../shared/contract';
import type { reviewMethods } from '../../../shared/methods/review';
import type { Core } from '../core';

export const reviewHandlers = (core: Core): Handlers<keyof typeof reviewMethods> => ({
  'runs.read': ({ run }) => core.runs.read(run),
});
