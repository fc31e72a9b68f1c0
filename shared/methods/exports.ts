import { z } from 'zod';
import { recordingSchema } from '../flows/reports';
import { runIdSchema as run } from '../runs/events';

/** Turning a run into something to hand on. */
export const exportMethods = {
  'flows.fromRun': {
    params: z.object({
      run,
      name: z.string().max(200),
      fresh: z.boolean(),
      picked: z.array(z.int()).max(100),
    }),
    result: recordingSchema,
  },
};
