import { z } from 'zod';
import type { Finding } from './devices';
import { count } from './text';

const resultSchema = z.object({
  check: z.enum(['launch', 'tree', 'screenshot', 'tap', 'typing', 'log', 'video']),
  method: z.string(),
  status: z.enum(['ok', 'failed', 'skipped']),
  /** Why it failed or was skipped. Never a message, which could quote the phone. */
  code: z.string().optional(),
  ms: z.number().optional(),
});
export type SelfTestResult = z.infer<typeof resultSchema>;

export const selfTestReportSchema = z.object({
  tapwarden: z.string(),
  computer: z.string(),
  phone: z.object({
    maker: z.string().optional(),
    model: z.string(),
    os: z.string(),
    emulator: z.boolean(),
    simulated: z.boolean(),
  }),
  results: z.array(resultSchema),
});
export type SelfTestReport = z.infer<typeof selfTestReportSchema>;

const skipReasons: Partial<Record<string, string>> = {
  NOT_AVAILABLE: 'it is not available',
  NOT_DEDICATED: 'it is used only on emulators and dedicated test phones',
  NO_SESSION: 'it needs session mode',
};

export function formatSelfTest({ check, method, status, code = '', ms = 0 }: SelfTestResult): Finding {
  const outcome = {
    ok: `${ms} ms`,
    failed: `failed with ${code}`,
    skipped: `skipped, ${skipReasons[code] ?? code}`,
  };
  return {
    check: check.replace(/^./, (first) => first.toUpperCase()),
    status: status === 'skipped' ? 'note' : status,
    detail: `${method}: ${outcome[status]}.`,
  };
}

export function selfTestSummary({ results }: SelfTestReport): string {
  const total = (wanted: SelfTestResult['status']): number =>
    results.filter(({ status }) => status === wanted).length;
  return `${count(total('ok'), 'check')} passed, ${total('failed')} failed, ${total('skipped')} skipped.`;
}
