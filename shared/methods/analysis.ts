import { z } from 'zod';
import { frameFilesSchema, runIdSchema as run } from '../runs/events';
import { frameSchema } from '../screen/model';

/** A run's saved screens, and what is worked out from them. */
export const analysisMethods = {
  'runs.frame': { params: z.object({ run, files: frameFilesSchema }), result: frameSchema },
};
