import { z } from 'zod';
import { annotationChangeSchema, annotationsSchema } from '../runs/annotations';
import { runIdSchema as run } from '../runs/events';
import { movedSchema, trashedRunSchema } from '../runs/retention';
import { listedRunSchema } from '../runs/summary';

const none = z.null();
const several = z.object({ runs: z.array(run) });

/** Finding and keeping saved runs. */
export const libraryMethods = {
  'runs.list': { params: none, result: z.array(listedRunSchema) },
  'runs.annotations': { params: z.object({ run }), result: annotationsSchema },
  'runs.annotate': { params: z.object({ run, change: annotationChangeSchema }), result: annotationsSchema },
  'runs.delete': { params: several, result: movedSchema },
  'runs.restore': { params: several, result: movedSchema },
  /** Applies the retention setting, and drops what has lain in the trash for long enough. */
  'runs.applyRetention': { params: none, result: movedSchema },
  'trash.list': { params: none, result: z.array(trashedRunSchema) },
  'trash.empty': { params: none, result: none },
};
