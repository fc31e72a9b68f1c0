import { z } from 'zod';
import {
  diagnosticSchema,
  MAX_FLOW_BYTES,
  recordingSchema,
  repairSchema,
  repairStateSchema,
} from '../flows/reports';
import { lastResultSchema, partSchema, suiteStateSchema } from '../flows/results';
import { runIdSchema } from '../runs/events';
import { suiteOptionsSchema } from '../suites/suite';
import { method, none } from './method';

const path = z.string().max(4096);
const file = path.regex(/\.(ya?ml|json)$/i);
const text = z.string().max(MAX_FLOW_BYTES);
const name = z.string().trim().min(1).max(200);
const device = z.string().min(1).max(500);
const run = runIdSchema;

/** Edits that are not saved yet. `saved` is the text of the file that they began from. */
export const draftSchema = z.object({ text, saved: text });
export type Draft = z.infer<typeof draftSchema>;

const entrySchema = z.object({
  path,
  /** Relative to the folder, with forward slashes. */
  shown: z.string(),
  kind: z.enum(['folder', 'test', 'config']),
  name: z.string(),
  tags: z.array(z.string()),
  errors: z.int(),
  /** The names of the tests that include it. */
  usedBy: z.array(z.string()),
  /** Why Run all leaves it out: its folder is not named, a `!` pattern excludes it, or its tags do. */
  excluded: z.enum(['folder', 'pattern', 'tags']).optional(),
  /** Set if it has a draft. `changed` and `missing` say what has happened to its file since. */
  draft: z.enum(['edited', 'changed', 'missing']).optional(),
  /** Set if it has manual steps: how many, and how many of them run by themselves. */
  automation: z.object({ steps: z.int(), automated: z.int() }).optional(),
  last: lastResultSchema.extend({ isOutdated: z.boolean() }).optional(),
});
export type FolderEntry = z.infer<typeof entrySchema>;

const listingSchema = z.object({ folder: path, entries: z.array(entrySchema) });
export type Listing = z.infer<typeof listingSchema>;

/** What came of a change to the files: the new path, and what the person should know. */
const changeSchema = z.object({ path, notes: z.array(z.string()) });
export type FileChange = z.infer<typeof changeSchema>;

/** The files of the Tests view. `path` is a test or a folder inside `folder`. */
export const testFileMethods = {
  /** Opens a folder and remembers it. Without one, it lists the remembered folder. */
  'tests.list': method({ folder: path.optional() }, listingSchema),
  /** `disk` is null if the file is gone. */
  'tests.read': method({ file }, z.object({ disk: z.string().nullable(), draft: draftSchema.optional() })),
  'tests.check': method({ file, text }, z.array(diagnosticSchema)),
  /** A draft with no change is removed. */
  'tests.keepDraft': method({ file, draft: draftSchema }, none),
  /** Writes only if the file still contains `over`, or is still missing if that is null. */
  'tests.save': method({ file, text, over: text.nullable() }, none),
  'tests.create': method({ folder: path, name, text }, path),
  'tests.createFolder': method({ folder: path, name }, path),
  'tests.createConfig': method({ folder: path }, path),
  /** Makes a sub-flow from steps of `file`, and returns it with the path that `runFlow` needs. */
  'tests.extract': method({ folder: path, file, name, text }, changeSchema.extend({ reference: z.string() })),
  'tests.rename': method({ folder: path, path, name }, changeSchema),
  'tests.move': method({ folder: path, path, into: path }, changeSchema),
  'tests.duplicate': method({ folder: path, file, name }, changeSchema),
  /** Returns the id that undoes it. */
  'tests.delete': method({ folder: path, path }, z.string()),
  'tests.undoDelete': method({ id: z.string().regex(/^[\w-]+$/) }, path),
  /** Changes config.yaml so that Run all runs the tests beside this one. */
  'tests.include': method({ folder: path, file }, none),
};

export const flowMethods = {
  'flows.run': method(
    suiteOptionsSchema.omit({ paths: true, devices: true, shard: true }).extend({
      /** Missing with `resume` or `onlyFailed`, which name an earlier suite run. */
      path: path.optional(),
      resume: run.optional(),
      onlyFailed: run.optional(),
      part: partSchema.optional(),
      device,
      otherDevices: z.array(device).optional(),
      variables: z.record(z.string(), z.string()),
      series: run.optional(),
    }),
    none,
  ),
  'flows.stop': method(none, none),
  'flows.suite': method(none, suiteStateSchema.nullable()),
  /** Runs steps as a part of the device's manual run. Returns them with secrets masked, and why they failed. */
  'flows.try': method(
    { device, steps: text },
    z.object({ steps: z.string(), failure: z.string().optional() }),
  ),
  'flows.repair': method({ run }, repairSchema),
  'flows.repairState': method({ run }, repairStateSchema),
  'flows.fromRuns': method(
    {
      runs: z.array(run).min(1).max(1000),
      earlier: run.optional(),
      name: z.string().max(200).optional(),
      fresh: z.boolean().optional(),
      smallerScreens: z.boolean().optional(),
      picked: z.array(z.int()).max(100).optional(),
      into: z.object({ appId: z.string().optional(), hasSteps: z.boolean() }).optional(),
    },
    recordingSchema,
  ),
};
