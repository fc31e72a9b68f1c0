import { z } from 'zod';

export const MAX_CASES = 10_000;
export const MAX_TABLE_BYTES = 20 * 1024 ** 2;

const caseStepSchema = z.object({ action: z.string(), data: z.string().optional(), expected: z.string() });
export type CaseStep = z.infer<typeof caseStepSchema>;

/** A written test case, as it is in a spreadsheet or a feature file. */
export const testCaseSchema = z.object({
  /** Made from the title if the file has none. */
  id: z.string(),
  title: z.string(),
  section: z.string().optional(),
  priority: z.string().optional(),
  description: z.string().optional(),
  preconditions: z.string().optional(),
  tags: z.array(z.string()),
  steps: z.array(caseStepSchema),
  /** The expected result of a case that has no steps. */
  expected: z.string().optional(),
  /** The rows of a scenario outline, whose steps have `<name>` for each column. */
  examples: z.array(z.record(z.string(), z.string())).optional(),
});
export type TestCase = z.infer<typeof testCaseSchema>;

/** The fields for which a person can choose a column. */
export const fieldNames = {
  id: 'ID',
  title: 'Title',
  action: 'Steps',
  expected: 'Expected result',
  data: 'Test data',
  section: 'Section',
  preconditions: 'Preconditions',
  tags: 'Tags',
  priority: 'Priority',
  description: 'Description',
};
export type CaseField = keyof typeof fieldNames;
export const caseFields = Object.keys(fieldNames) as CaseField[];

export const readOptionsSchema = z.object({
  encoding: z.string().max(40).optional(),
  sheet: z.string().max(200).optional(),
  /** Counts from 1. */
  headerRow: z.int().min(1).optional(),
  /** A column's header or its letter. An empty text leaves the field out. */
  columns: z.partialRecord(z.enum(caseFields), z.string().max(500)).optional(),
});
export type ReadOptions = z.infer<typeof readOptionsSchema>;

/** How a table was read, for a person to confirm or change. */
export const mappingSchema = z.object({
  sheets: z.array(z.string()),
  headerRow: z.int(),
  columns: z.array(z.object({ letter: z.string(), header: z.string(), sample: z.string() })),
  /** The letter of each field's column. */
  chosen: z.partialRecord(z.enum(caseFields), z.string()),
});
export type Mapping = z.infer<typeof mappingSchema>;

export const importedCasesSchema = z.object({
  cases: z.array(
    testCaseSchema.extend({ file: z.string(), change: z.enum(['created', 'updated', 'unchanged']) }),
  ),
  warnings: z.array(z.string()),
});
export type ImportedCases = z.infer<typeof importedCasesSchema>;

export function formatChanges({ cases }: ImportedCases): string {
  const amountOf = (change: string): number => cases.filter((each) => each.change === change).length;
  return ['created', 'updated', 'unchanged'].map((change) => `${amountOf(change)} ${change}`).join(', ');
}
