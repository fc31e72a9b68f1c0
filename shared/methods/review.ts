import { z } from 'zod';
import { runEventSchema, runIdSchema as run } from '../runs/events';

/** Reading one run. */
export const reviewMethods = {
  'runs.read': {
    params: z.object({ run }),
    result: z.object({ events: z.array(runEventSchema), abandoned: z.boolean(), damagedLines: z.int() }),
  },
};
