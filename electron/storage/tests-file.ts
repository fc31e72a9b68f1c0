import path from 'node:path';
import { z } from 'zod';
import { lastResultSchema } from '#shared/flows/results';
import { JsonFile } from './json-file';
import type { Locks } from './locks';

const testsSchema = z.object({
  version: z.literal(1).default(1),
  folder: z.string().optional(),
  /** By the path of the test. */
  results: z.record(z.string(), lastResultSchema).default({}),
});

/** What the Tests view remembers: its folder, and the last result of each test. */
export class TestsFile extends JsonFile<z.infer<typeof testsSchema>> {
  constructor(home: string, locks: Locks) {
    super(path.join(home, 'tests.json'), testsSchema, locks, 'list of test results');
  }
}
