import os from 'node:os';
import { version } from '../../package.json';
import { type DeviceInfo, isAttached, routesInWords } from '../../shared/devices';
import { TapwardenError } from '../../shared/errors';
import { count } from '../../shared/words';
import { ON_NETWORK } from '../devices/android/link-watch';
import { redact } from '../home/redaction';
import type { Core } from './core';

const LOG_LINES = 100;
const ANSWER_WITHIN_MS = 3000;

const codeOf = (error: unknown): string => TapwardenError.from(error).code;

/** What a report of a fault in Tapwarden needs. It changes nothing on a device, and contacts no model. */
export async function readDiagnostics(core: Core): Promise<string> {
  const { electron, node } = process.versions;
  const [setup, devices] = await Promise.all([describeSetup(core), describeDevices(core)]);
  const lines = [
    `Tapwarden ${version}`,
    `Runtime: ${electron ? `Electron ${electron}, ` : ''}Node ${node}`,
    `System: ${os.type()} ${os.release()} ${os.arch()}`,
    `Data folder: ${core.home}`,
    ...setup,
    ...devices,
    '',
    'The end of the log:',
    ...core.log.lastLines(LOG_LINES),
  ];
  return redact(core.secrets.concealer()(lines.join('\n')));
}

async function describeSetup({ preferences, secrets }: Core): Promise<string[]> {
  const { settings, planner, modelFromVariables, problem } = await preferences.setup();
  const model = await preferences.model().catch(() => undefined);
  // Each is named, so that a later setting is left out until somebody has thought about it.
  const { theme, maxSteps, maxCost, maxTokens, reconnectSeconds, vision, recording, video } = settings;
  const { keepDays, builtInRules } = settings;
  const limits = { maxSteps, maxCost, maxTokens, reconnectSeconds, keepDays };
  return [
    model
      ? `Planner: ${model.name} at ${new URL(model.baseUrl).origin}, ${model.key ? 'with' : 'without'} a key, from the ${modelFromVariables ? 'variables' : 'settings'}`
      : `Planner: ${planner.name}`,
    `Settings: ${problem ? `${problem.code} ` : ''}${JSON.stringify({ theme, vision, recording, video, ...limits, builtInRules })}`,
    `Your own: ${count(settings.rules.length, 'rule')}, ${count((await secrets.list()).length, 'secret')}`,
  ];
}

async function describeDevices(core: Core): Promise<string[]> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  const [adb, { devices }] = await Promise.all([
    core.devices
      .real()
      .then(({ server }) => server.describe(signal))
      .catch(codeOf),
    core.devices.list(signal),
  ]);
  const attached = devices.filter(isAttached);
  const described = await Promise.all(attached.map((device) => describeDevice(core, device, signal)));
  return [`adb: ${adb}`, ...(described.length > 0 ? described : ['No device is attached.'])];
}

/** The serial is left out, because it identifies the phone. */
async function describeDevice(core: Core, { id }: DeviceInfo, signal: AbortSignal): Promise<string> {
  const link = `Device (${ON_NETWORK.test(id) ? 'network' : 'USB or emulator'})`;
  try {
    const { identity, routes } = await core.devices.openAndroid(id, signal);
    const kind = `${identity.model}${identity.simulated ? ' (simulated)' : ''}`;
    return `${link}: ${kind}. ${routes ? routesInWords(routes) : 'Its routes are not chosen yet.'}`;
  } catch (error) {
    return `${link}: ${codeOf(error)}`;
  }
}
