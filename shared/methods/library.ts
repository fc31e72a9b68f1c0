import { z } from 'zod';
import { annotationChangeSchema, annotationsSchema } from '../runs/annotations';
import { runIdSchema as run } from '../runs/events';
import { runSummarySchema } from '../runs/summary';

/** Finding and keeping saved runs. */
export const libraryMethods = {
  'runs.list': { params: z.null(), result: z.array(runSummarySchema) },
  'runs.annotations': { params: z.object({ run }), result: annotationsSchema },
  'runs.annotate': { params: z.object({ run, change: annotationChangeSchema }), result: annotationsSchema },
};
