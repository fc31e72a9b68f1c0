import os from 'node:os';
import { version } from '../../package.json';
import { count } from '#shared/text';
import { labelOf } from '../models/model-config';
import { redact } from '../storage/redaction';
import type { Services } from './services';

const LOG_LINES = 100;
const ANSWER_TIMEOUT_MS = 3000;

/** For a bug report about Tapwarden. It changes nothing on a device, and contacts no model. */
export async function readDiagnostics(services: Services): Promise<string> {
  const { electron, node } = process.versions;
  const [setup, devices] = await Promise.all([describeSetup(services), describeDevices(services)]);
  const lines = [
    `Tapwarden ${version}`,
    `Runtime: ${electron ? `Electron ${electron}, ` : ''}Node ${node}`,
    `System: ${os.type()} ${os.release()} ${os.arch()}`,
    `Data folder: ${services.home}`,
    ...setup,
    ...devices,
    '',
    'The end of the log:',
    ...services.log.lastLines(LOG_LINES),
  ];
  return redact(services.secrets.mask(lines.join('\n')));
}

async function describeSetup({ preferences, secrets }: Services): Promise<string[]> {
  const { settings, planner, modelFromVariables, problem } = await preferences.setup();
  const model = await preferences.model().catch(() => undefined);
  // Each is named, so that a later setting is left out until somebody has thought about it.
  const { theme, maxSteps, maxCost, maxTokens, reconnectSeconds, vision, recording, video } = settings;
  const { keepDays, builtInRules } = settings;
  const limits = { maxSteps, maxCost, maxTokens, reconnectSeconds, keepDays };
  return [
    model
      ? `Planner: ${labelOf(model)} at ${new URL(model.baseUrl).origin}, ${model.key ? 'with' : 'without'} a key, from the ${modelFromVariables ? 'variables' : 'settings'}`
      : `Planner: ${planner.name}`,
    `Settings: ${problem ? `${problem.code} ` : ''}${JSON.stringify({ theme, vision, recording, video, ...limits, builtInRules })}`,
    `Your own: ${count(settings.rules.length, 'rule')}, ${count((await secrets.list()).length, 'secret')}`,
  ];
}

async function describeDevices({ devices }: Services): Promise<string[]> {
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  return (
    await Promise.all(devices.providers.map(async (each) => (await each.describeSetup?.(signal)) ?? []))
  ).flat();
}
