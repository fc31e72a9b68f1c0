import { z } from 'zod';
import { auditedScreenSchema, auditSchema } from '../accessibility/findings';
import { framePairSchema, pixelDifferenceSchema, screenVerdictSchema } from '../compare/screens';
import { fileName, frameFilesSchema, runEventSchema, runIdSchema as run } from '../runs/events';
import { logLineSchema } from '../runs/evidence';
import { frameSchema } from '../screen/model';
import { bytesSchema } from '../streams';
import { method } from './method';

export const promptSchema = z.array(z.object({ role: z.string(), content: z.string() }));

const twoScreens = z.object({ runs: z.tuple([run, run]), frames: framePairSchema });

/** Reading one run, and what is worked out from its screens. */
export const reviewMethods = {
  'runs.read': method(
    { run },
    z.object({ events: z.array(runEventSchema), abandoned: z.boolean(), damagedLines: z.int() }),
  ),
  /** A screenshot or a piece of video. */
  'runs.file': method({ run, file: fileName }, bytesSchema),
  'runs.prompt': method({ run, file: fileName }, promptSchema),
  'runs.log': method({ run, files: z.array(fileName) }, z.array(logLineSchema)),
  'runs.frame': method({ run, files: frameFilesSchema }, frameSchema),
  'runs.audit': method(
    { run, sights: z.array(auditedScreenSchema).max(1000), density: z.number().optional() },
    auditSchema,
  ),
  'runs.compareScreens': method(twoScreens, screenVerdictSchema),
  'runs.pixelDifference': method(twoScreens, pixelDifferenceSchema),
};
