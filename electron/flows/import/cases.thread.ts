import type { ReadOptions } from '#shared/cases/case';
import { expose } from '../../system/thread';
import { importCases } from './import-cases';
import { type CaseFile, readCases } from './read-cases';

const PREVIEWED_CASES = 20;

async function preview(
  file: string,
  options: ReadOptions,
): Promise<CaseFile & { total: number; steps: number }> {
  const { cases, ...rest } = await readCases(file, options);
  const steps = cases.reduce((sum, each) => sum + each.steps.length, 0);
  return { ...rest, cases: cases.slice(0, PREVIEWED_CASES), total: cases.length, steps };
}

export const jobs = expose({ preview, importCases });
