import path from 'node:path';
import { type ActionName, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { destinationOf } from '#shared/actions/control-actions';
import { parseDeviceAction } from '#shared/actions/parse';
import { TapwardenError } from '#shared/errors';
import type { Values } from '#shared/flows/values';
import type { Screen } from '#shared/screen/model';
import { matchByWords } from '#shared/selectors/match';
import { confinedToSuite } from '../../../actions/host-files';
import { namingOf, resolveTarget } from '../../../actions/target';
import type { CommandContext } from '../command-context';
import { NotFound } from '../flow-actions';
import { aimAt } from './touches';

/** An action of the catalogue as a flow's step, which waits for its target as any step does. */
export function runAction(
  name: ActionName,
  args: Values,
  words: string | undefined,
  { actions, waitMs, step, suiteFolder, output }: CommandContext,
): Promise<unknown> {
  const choose = async (): Promise<DeviceAction> => {
    if (words !== undefined) {
      const node = await actions.find({ text: words }, waitMs, (screen) => matchByWords(words, screen));
      return parseDeviceAction({ action: name, ...aimAt(node, actions.screen) });
    }
    const action = parseDeviceAction({ ...args, action: name });
    if (!['pointer', 'field', 'list'].includes(definitionOf(name).targetKind)) return action;
    if (targetError(action, actions.screen))
      await actions.until((screen) => !targetError(action, screen), waitMs);
    const missing = missingSelector(action, actions.screen);
    if (missing) throw new NotFound(missing, [actions.screen], waitMs);
    return action;
  };
  const folder = path.dirname(step.source.file);
  // A build is usually outside the suite. The phone's installer accepts only an APK.
  const resolve = (given: string): Promise<string> =>
    confinedToSuite(path.resolve(folder, given), [suiteFolder, output]);
  return actions.act(choose, name === 'install' ? { folder } : { folder, resolve });
}

/** The text or id that matches no element. A drag has two ends, and either may be missing. */
function missingSelector(action: DeviceAction, screen: Screen): { text?: string; id?: string } | undefined {
  if (targetError(action, screen)?.code !== 'TARGET_NOT_FOUND') return undefined;
  const hasSource = action.action === 'drag_and_drop' && !targetError({ ...action, action: 'tap' }, screen);
  const { text, id } = hasSource ? destinationOf(action) : namingOf(action);
  const selector = definitionOf(action.action).targetKind === 'pointer' ? { text, id } : { id };
  return Object.values(selector).some(Boolean) ? selector : undefined;
}

function targetError(action: DeviceAction, screen: Screen): TapwardenError | undefined {
  try {
    resolveTarget(action, screen);
    return undefined;
  } catch (error) {
    return TapwardenError.from(error);
  }
}
