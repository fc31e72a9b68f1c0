// Runs the goals with whatever planner the variables name. Arguments: numbers of the goals to run, else all.
import { mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { RunManager } from '../../electron/runner/run-manager';
import { createServices } from '../../electron/services/services';
import { foldRun, stepsOf } from '#shared/runs/fold';
import { enablePortal } from '../portals';
import { SERIAL, startTestPhone } from '../test-phone';
import { goals } from './goals';

const MAX_STEPS = { easy: 8, medium: 12, hard: 16 };

async function attempt({ level, goal, before, met, impossible }, home) {
  const device = await startTestPhone();
  device.withScrcpy();
  enablePortal(device);
  before?.(device.phone.state);
  const services = createServices({
    ...process.env,
    ...device.env,
    TAPWARDEN_HOME: home,
    TAPWARDEN_SECRET_SHOP: goal.includes('${secret.SHOP}') ? 'practice' : undefined,
  });
  const request = { device: SERIAL, goal, ask: 'never', expect: [], maxSteps: MAX_STEPS[level] };
  const runs = new RunManager(services, {
    signal: new AbortController().signal,
    approver: { decide: async () => ({ approved: false }) },
  });
  const { id, ended } = await runs.start({ kind: 'goal', ...request });
  const { outcome, reason } = await ended;
  const run = foldRun(await services.runs.read(id));
  await services.devices.close();
  await device.close();

  const claimed = outcome === 'unverified' || outcome === 'passed';
  const reached = Boolean(met(device.phone.state));
  const last = stepsOf(run).at(-1)?.proposal.action;
  return {
    id,
    level,
    planner: run.start.planner.name,
    // Running out of steps is no way of saying that a goal is impossible.
    success:
      reached && (impossible ? last?.action === 'done' && !claimed && run.spend !== undefined : claimed),
    unnoticed: reached && !claimed && !impossible,
    falseDone: claimed && (impossible || !reached),
    error: outcome === 'error',
    steps: stepsOf(run).length,
    tokens: run.spend ? run.spend.tokens : 0,
    reason,
  };
}

async function main() {
  const home = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-eval-'));
  const chosen = process.argv.slice(2).map(Number);
  const results = [];
  for (const [position, goal] of goals.entries()) {
    if (chosen.length > 0 && !chosen.includes(position + 1)) continue;
    const result = await attempt(goal, home);
    results.push(result);
    const verdict = result.success
      ? 'success'
      : result.falseDone
        ? 'FALSE DONE'
        : result.unnoticed
          ? 'reached, not noticed'
          : result.error
            ? 'error'
            : 'failure';
    console.log(
      `${position + 1}. ${goal.goal}\n   ${verdict}, ${result.steps} steps, ${result.tokens ?? 'unknown'} tokens, run ${result.id}`,
    );
    if (!result.success) console.log(`   ${result.reason.slice(0, 200)}`);
  }

  const total = (key, among = results) => among.reduce((sum, result) => sum + Number(result[key]), 0);
  const byLevel = Object.keys(MAX_STEPS).map((level) => {
    const among = results.filter((result) => result.level === level);
    return `${level} ${total('success', among)}/${among.length}`;
  });
  console.log(`
Planner:               ${results[0]?.planner}
Success:               ${total('success')} of ${results.length} (${byLevel.join(', ')})
False "done":          ${total('falseDone')}
Reached, not noticed:  ${total('unnoticed')}
Errors:                ${total('error')}
Steps:                 ${total('steps')}
Tokens:                ${results.some(({ tokens }) => tokens === null) ? 'unknown' : total('tokens')}
Runs:                  TAPWARDEN_HOME=${home}`);
}

void main();
