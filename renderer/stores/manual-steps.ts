import type { Params } from '#shared/contract';
import type { Run } from '#shared/runs/fold';
import { call } from '../api/client';
import { show, showMessage } from './app-store';
import { inputSent } from './manual-input';
import { loadFolder, useTests } from './tests-store';

export async function answerManualStep(
  { start, manual }: Run,
  answer: Omit<Params<'runs.answer'>, 'run' | 'request'>,
): Promise<void> {
  if (!manual) return;
  // What the tester has typed belongs to this step.
  await inputSent(start.device.id);
  const warnings = await call('runs.answer', { run: start.id, request: manual.request, ...answer });
  if (warnings.length > 0) showMessage(warnings.join(' '));
  // The agent's proposals are approved there.
  if (answer.answer === 'agent') show('device');
  if (answer.automate && useTests.getState().listing) void loadFolder();
}
