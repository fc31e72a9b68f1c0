import { z } from 'zod';
import { fileName, runEventSchema, runIdSchema as run } from '../runs/events';
import { logLineSchema } from '../runs/evidence';
import { bytesSchema } from '../streams';

export const promptSchema = z.array(z.object({ role: z.string(), content: z.string() }));

/** Reading one run. */
export const reviewMethods = {
  'runs.read': {
    params: z.object({ run }),
    result: z.object({ events: z.array(runEventSchema), abandoned: z.boolean(), damagedLines: z.int() }),
  },
  /** A picture or a piece of video. */
  'runs.file': { params: z.object({ run, file: fileName }), result: bytesSchema },
  'runs.prompt': { params: z.object({ run, file: fileName }), result: promptSchema },
  'runs.log': { params: z.object({ run, files: z.array(fileName) }), result: z.array(logLineSchema) },
};
