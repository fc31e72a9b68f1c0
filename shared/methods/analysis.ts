import { z } from 'zod';
import { auditSchema, auditedScreenSchema } from '../accessibility/findings';
import { framePairSchema, pixelDifferenceSchema, screenVerdictSchema } from '../compare/screens';
import { frameFilesSchema, runIdSchema as run } from '../runs/events';
import { frameSchema } from '../screen/model';

const twoScreens = z.object({ runs: z.tuple([run, run]), frames: framePairSchema });

/** A run's saved screens, and what is worked out from them. */
export const analysisMethods = {
  'runs.frame': { params: z.object({ run, files: frameFilesSchema }), result: frameSchema },
  'runs.audit': {
    params: z.object({ run, sights: z.array(auditedScreenSchema).max(1000), density: z.number().optional() }),
    result: auditSchema,
  },
  'runs.compareScreens': { params: twoScreens, result: screenVerdictSchema },
  'runs.pixelDifference': { params: twoScreens, result: pixelDifferenceSchema },
};
