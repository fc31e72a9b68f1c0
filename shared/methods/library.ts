import { z } from 'zod';
import { annotationChangeSchema, annotationsSchema } from '../runs/annotations';
import { runIdSchema as run } from '../runs/events';
import { movedSchema, trashedRunSchema } from '../runs/retention';
import { listedRunSchema } from '../runs/summary';
import { method, none } from './method';

const several = z.object({ runs: z.array(run) });

export const libraryMethods = {
  'runs.list': method(none, z.array(listedRunSchema)),
  'runs.annotations': method({ run }, annotationsSchema),
  'runs.annotate': method({ run, change: annotationChangeSchema }, annotationsSchema),
  'runs.delete': method(several, movedSchema),
  'runs.restore': method(several.extend({ deletedAt: z.string().optional() }), movedSchema),
  /** Applies the retention setting, and deletes expired runs from the trash. */
  'runs.applyRetention': method(none, movedSchema),
  'trash.list': method(none, z.array(trashedRunSchema)),
  'trash.empty': method(none, none),
};
