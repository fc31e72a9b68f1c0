import type { DeviceAction } from '#shared/actions/catalogue';
import type { Line } from '#shared/flows/yaml-writer';
import type { Screen } from '#shared/screen/model';
import { asLiteral } from '#shared/selectors/literals';
import { escapeRegExp } from '#shared/text';
import { PASSWORD_DOTS } from '../../session/step-text';

const orientations = {
  portrait: 'PORTRAIT',
  landscape: 'LANDSCAPE_LEFT',
  reverse_portrait: 'UPSIDE_DOWN',
  reverse_landscape: 'LANDSCAPE_RIGHT',
};

/** Uses Maestro's command if there is one, and otherwise the action of the catalogue. */
export function lineOf(action: DeviceAction, after: Screen): Line {
  if (action.action === 'open_url' && !action.package && !action.fresh)
    return { command: 'openLink', value: asLiteral(action.url) };
  if (action.action === 'clear_keychain') return { command: 'clearKeychain' };
  if (action.action === 'stop_app') return { command: 'stopApp', value: action.package };
  if (action.action === 'kill_app') return { command: 'killApp', value: action.package };
  if (action.action === 'clear_app_data') return { command: 'clearState', value: action.package };
  if (action.action === 'rotate' && action.orientation !== 'auto')
    return {
      command: 'setOrientation',
      value: orientations[action.orientation ?? (after.width > after.height ? 'landscape' : 'portrait')],
    };
  if (action.action === 'wait_for_content')
    return action.text === undefined
      ? { command: 'waitForAnimationToEnd' }
      : {
          command: 'extendedWaitUntil',
          value: { visible: `.*${escapeRegExp(action.text)}.*`, timeout: action.duration_ms ?? 15_000 },
        };
  if (action.action === 'composite') {
    const steps = action.steps.map((part) =>
      part.action === 'type' ? { ...part, text: asLiteral(part.text) } : part,
    );
    return { command: 'composite', value: { steps }, comment: 'FRAGILE: by pixels' };
  }
  const { action: command, ...args } = action;
  const entries = Object.entries(args).map(([key, value]: [string, unknown]) => [
    key,
    value === PASSWORD_DOTS ? '${secret.PIN}' : typeof value === 'string' ? asLiteral(value) : value,
  ]);
  return {
    command,
    value: entries.length > 0 ? Object.fromEntries(entries) : undefined,
    comment: command === 'drag' ? 'FRAGILE: by pixels' : undefined,
  };
}
