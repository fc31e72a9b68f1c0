import path from 'node:path';
import type { Result } from '#shared/contract';
import { playFlow, readFlow } from './play-flow';
import type { RunManager } from './run-manager';

/** The person has just seen the element, so a long wait would only delay the answer. */
const TIMEOUT_MS = 3000;

/** Runs a few steps of a test within the device's manual run, exactly as the test will run them. */
export async function trySteps(
  { services, manual }: RunManager,
  device: string,
  given: string,
): Promise<Result<'flows.try'>> {
  const { secrets, files } = services;
  await secrets.load({ again: true });
  const steps = secrets.mask(given);
  const flow = await readFlow(path.join(files, 'New step'), steps, ({ message }) => message);
  const { outcome, reason } = await manual.during(device, (session, signal) =>
    session.signals.replacedBy(signal, () => playFlow(services, session, flow, { timeoutMs: TIMEOUT_MS })),
  );
  return {
    steps,
    failure: outcome === 'passed' ? undefined : secrets.mask(reason.replace(/^.*?New step:\d+: /, '')),
  };
}
