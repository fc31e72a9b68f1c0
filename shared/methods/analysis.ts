import { z } from 'zod';
import { auditSchema, sightSchema } from '../accessibility/findings';
import { frameFilesSchema, runIdSchema as run } from '../runs/events';
import { frameSchema } from '../screen/model';

/** A run's saved screens, and what is worked out from them. */
export const analysisMethods = {
  'runs.frame': { params: z.object({ run, files: frameFilesSchema }), result: frameSchema },
  'runs.audit': {
    params: z.object({ run, sights: z.array(sightSchema).max(1000), density: z.number().optional() }),
    result: auditSchema,
  },
};
