import type { ActionOf, DeviceAction } from '#shared/actions/catalogue';
import { keyOn } from '#shared/actions/keys';
import { requireSupport } from '#shared/actions/support';
import { newError } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import { quoted } from '#shared/text';
import { type AppListing, type Device, requireFeature } from '../devices/device';
import { isPassword } from './fields';
import { resolveTarget, type Target } from './target';

export interface ModelHelpers {
  pickApp(description: string, apps: AppListing[], signal: AbortSignal): Promise<string | undefined>;
  /** Which of the controls, by their names, has taken the place of one that is gone. */
  pickControl(gone: string, controls: string[], signal: AbortSignal): Promise<string | undefined>;
  /** What to type and tap to get past a form. `screen` lists its elements by index. */
  fillForm(
    screen: string,
    signal: AbortSignal,
  ): Promise<{ inputs: { index: number; text: string }[]; tap?: number }>;
  rewrite(text: string, instruction: string, signal: AbortSignal): Promise<string>;
  judge(
    assertion: string,
    jpeg: Uint8Array,
    signal: AbortSignal,
  ): Promise<{ verdict: 'holds' | 'fails' | 'unclear'; reason: string }>;
  findDefects(jpeg: Uint8Array, signal: AbortSignal): Promise<{ defects: string[]; reason: string }>;
  /** The text is empty if the screenshot does not show it. */
  extractText(
    query: string,
    jpeg: Uint8Array,
    signal: AbortSignal,
  ): Promise<{ text: string; reason: string }>;
}

/** An action that an executor can run without a model. */
export type ConcreteAction = Exclude<DeviceAction, { action: 'edit_text' }>;

export interface Prepared {
  action: ConcreteAction;
  target: Target;
}

interface PrepareDeps {
  device: Device;
  helpers?: ModelHelpers;
  signal: AbortSignal;
}

/** Resolves the target and any text first, so that the policy and the person judge the action that will really run. */
export async function prepare(action: DeviceAction, screen: Screen, means: PrepareDeps): Promise<Prepared> {
  requireSupport(action, means.device);
  switch (action.action) {
    case 'edit_text':
      return rewritten(action, screen, means);
    case 'uninstall':
      return { action, target: { app: action.package } };
    case 'launch':
    case 'switch_app':
    case 'stop_app':
    case 'kill_app':
    case 'set_permission':
    case 'clear_app_data': {
      const [name = ''] = action.package.split('/');
      const app = await named(name, means);
      if (app !== undefined) return { action, target: { app } };
      const picked = action.action === 'launch' ? await described(name, means) : undefined;
      if (picked !== undefined) return { action: { ...action, package: picked }, target: { app: picked } };
      const next = 'Give its package name, or tap its icon on the home screen.';
      throw newError.APP_NOT_FOUND(`No installed package matches ${quoted(name)}.`, next);
    }
    default:
      return { action: withKeysOf(means.device, action), target: resolveTarget(action, screen) };
  }
}

/** Names each key in a way that means the same on any device, and so in the log and in a recorded test. */
function withKeysOf({ platform }: Device, action: ConcreteAction): ConcreteAction {
  if (action.action === 'press') return { ...action, key: keyOn(platform, action.key) };
  if (action.action !== 'composite') return action;
  const steps = action.steps.map((part) =>
    part.action === 'press' ? { ...part, key: keyOn(platform, part.key) } : part,
  );
  return { ...action, steps };
}

async function named(name: string, { device, signal }: PrepareDeps): Promise<string | undefined> {
  const apps = await requireFeature(device, 'apps').find(name, signal);
  if (apps.length < 2) return apps[0];
  throw newError.TARGET_AMBIGUOUS(
    `${quoted(name)} could be ${apps.join(' or ')}.`,
    'Give the full package name.',
  );
}

async function described(
  description: string,
  { device, helpers, signal }: PrepareDeps,
): Promise<string | undefined> {
  // A package name that is not installed must not be treated as a description of another app.
  if (!helpers || /^\w+(\.\w+)+$/.test(description)) return undefined;
  return helpers.pickApp(description, await requireFeature(device, 'apps').launchable(signal), signal);
}

async function rewritten(
  action: ActionOf<'edit_text'>,
  screen: Screen,
  { helpers, signal }: PrepareDeps,
): Promise<Prepared> {
  if (!helpers)
    throw newError.NO_MODEL(
      'Rewriting text needs a model, and none is set up.',
      'Set one up, or type the new text.',
    );
  const target = resolveTarget(action, screen);
  const { element } = target;
  if (!element || isPassword(element))
    throw newError.NO_FIELD('The text of this field cannot be read.', 'Type the new text instead.');
  const text = await helpers.rewrite(element.value ?? '', action.instruction, signal);
  const { index } = element;
  return {
    action: text === '' ? { action: 'clear', index } : { action: 'type', index, text, clear: true },
    target,
  };
}
