import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { pythonPeer, succeed } from './python-peer';

// Before changing the version, read in its telemetry/tracker.py that the variable below still stops all telemetry.
export const MOBILERUN_VERSION = '0.6.17';
const { program, install } = pythonPeer('mobilerun', MOBILERUN_VERSION);
export const installMobilerun = install;

const call = (tool: string, values: object) =>
  `<function_calls><invoke name="${tool}">${Object.entries(values)
    .map(([name, value]) => `<parameter name="${name}">${value}</parameter>`)
    .join('')}</invoke></function_calls>`;

/** What its model would answer. The prompt ends with the screen as it is now. */
export const mobilerunReplies = {
  tap: (prompt: string, label: string) =>
    call('click', { index: [...prompt.matchAll(new RegExp(`^\\s*(\\d+)\\. .*"${label}"`, 'gm'))].at(-1)[1] }),
  done: call('complete', { success: true, message: 'The tour is over' }),
};

/** The real `mobilerun run`, with TCP on and its own pause after an action. `env` names the adb server. */
export async function runMobilerun({ env, serial, model, steps }) {
  await installMobilerun();
  const config = path.join(env.HOME, 'mobilerun.yaml');
  // Its set-up would ask GitHub for a newer Portal.
  const device = { auto_setup: false };
  const settings = { _version: 7, device, agent: { streaming: true }, telemetry: { enabled: false } };
  writeFileSync(config, stringify(settings));
  const options = { config, device: serial, steps, provider: 'OpenAILike', model: 'scripted' };
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  await succeed(
    program('mobilerun'),
    ['run', 'Take the tour', '--tcp', '--api_base', model.baseUrl, ...flags],
    {
      ...env,
      OPENAI_API_KEY: model.env.OPENAI_API_KEY,
      MOBILERUN_TELEMETRY_ENABLED: 'false',
      // So that it takes a screenshot and does nothing more with it. Vision would add the time to resize it.
      MOBILERUN_STREAM_SCREENSHOTS: '1',
    },
  );
}
