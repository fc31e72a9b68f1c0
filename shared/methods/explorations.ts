import { z } from 'zod';
import { bytesSchema } from '../streams';
import { errorInfoSchema } from '../errors';
import { changesSchema, coverageSchema } from '../explore/changes';
import { explorationSchema, explorationSummarySchema, exploreOptionsSchema } from '../explore/exploration';
import { runIdSchema as exploration } from '../runs/events';
import { method, none, savedExportSchema } from './method';

const screen = z.int().min(0);

export const explorationMethods = {
  'explorations.start': method(exploreOptionsSchema, exploration),
  'explorations.stop': method({ exploration }, none),
  'explorations.list': method(
    none,
    z.object({ explorations: z.array(explorationSummarySchema), unreadable: z.array(errorInfoSchema) }),
  ),
  'explorations.read': method(
    { exploration },
    z.object({ exploration: explorationSchema, isRunning: z.boolean(), changes: changesSchema.optional() }),
  ),
  'explorations.coverage': method({ exploration }, coverageSchema),
  'explorations.image': method({ exploration, screen }, bytesSchema),
  /** Saves the way to a screen, or a crash's test, in the open folder of tests. Returns the file. */
  'explorations.saveTest': method(
    {
      exploration,
      of: z.union([z.object({ screen }), z.object({ crash: z.string() })]),
      name: z.string().trim().min(1).max(200),
    },
    z.string(),
  ),
  'explorations.export': method({ exploration, download: z.uuid() }, savedExportSchema),
  'explorations.delete': method({ exploration }, none),
};
