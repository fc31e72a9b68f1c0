import { newError, TapwardenError } from '#shared/errors';
import type { Condition } from '#shared/flows/commands';
import { formatSelector, type Selector } from '#shared/flows/selector';
import { evaluateCheck } from '#shared/screen/checks';
import { complete, doubtAboutAbsence, type Screen } from '#shared/screen/model';
import { matchesOf } from '#shared/selectors/match';
import { quoted } from '#shared/text';
import { requireFeature } from '../../../devices/device';
import { isToast } from '../../../session/screen/toasts';
import { isTrue } from '../../scripting/template';
import { matchAhead } from '../../selectors/pattern-worker';
import type { CommandContext, CommandHandlers, Handler } from '../command-context';
import { type FlowActions, NotFound, seconds } from '../flow-actions';

export const checkFailed = (message: string): TapwardenError => newError.CHECK_FAILED(message);

const shows = (selector: Selector, screen: Screen): boolean => matchesOf(selector, screen).length > 0;

/** A toast disappears by itself, so only a step that `waits` may outlast one. */
async function awaitAbsence(
  selector: Selector,
  actions: FlowActions,
  ms: number,
  { waits }: { waits: boolean },
): Promise<void> {
  const name = formatSelector(selector);
  const isAbsent = (screen: Screen): boolean => !shows(selector, screen) && !doubtAboutAbsence(screen);
  const hasToast = (screen: Screen): boolean =>
    !waits && (screen.unreadToast === true || matchesOf(selector, screen).some(isToast));
  const conclude = (message: string): void => {
    if (shows(selector, actions.screen)) throw checkFailed(message);
    const doubt = doubtAboutAbsence(complete(actions.screen));
    if (doubt) throw doubt;
  };
  const wait = async (): Promise<void> => {
    await actions.until((screen) => isAbsent(screen) || hasToast(screen), ms, [selector], {
      needsAbsence: true,
      toasts: true,
    });
    conclude(
      hasToast(actions.screen)
        ? `A toast shows ${name}.`
        : `After ${seconds(ms)}, ${name} is still on the screen.`,
    );
  };
  await actions.session.readToasts();
  await wait();
  const { screen } = actions;
  await actions.session.waitForReaction();
  if (actions.screen === screen) return;
  await matchAhead([selector], actions.screen, actions.signal);
  // A blank screen in between is allowed, but the app's late response must not be waited out.
  if (waits || !shows(selector, actions.screen)) await wait();
  else conclude(`The app reacted late, and showed ${name}.`);
}

async function awaitPresence(
  selector: Selector,
  { actions, mistyped }: CommandContext,
  ms: number,
): Promise<void> {
  const isShown = (screen: Screen): boolean => shows(selector, screen);
  await matchAhead([selector], actions.screen, actions.signal);
  if (!isShown(actions.screen)) await actions.session.readToasts();
  if (!(await actions.until(isShown, ms, [selector], { toasts: true })))
    throw new NotFound(selector, [actions.screen], ms);
  for (const node of matchesOf(selector, actions.screen)) mistyped.asserted(selector, node, actions.screen);
}

/** All of its parts must be true. */
export async function holds(
  { platform, true: text = 'true', visible, notVisible }: Condition,
  actions: FlowActions,
  actualPlatform: string,
): Promise<boolean> {
  if ((platform ?? actualPlatform) !== actualPlatform || !isTrue(text)) return false;
  if (!visible && !notVisible) return true;
  const held = await actions.until(
    (screen) => (!visible || shows(visible, screen)) && !(notVisible && shows(notVisible, screen)),
    actions.briefMs,
    [visible ?? [], notVisible ?? []].flat(),
    { needsAbsence: notVisible !== undefined },
  );
  if (visible && !shows(visible, actions.screen)) complete(actions.screen);
  return held;
}

const mode =
  (dark: boolean): Handler<object> =>
  async (_, { device, signal }) => {
    if ((await requireFeature(device, 'deviceSettings').isOn('dark mode', signal)) !== dark)
      throw checkFailed(`Dark mode is ${dark ? 'off' : 'on'}.`);
  };

export const assertionCommands: CommandHandlers<
  | 'assertVisible'
  | 'assertNotVisible'
  | 'assertTrue'
  | 'extendedWaitUntil'
  | 'assertDarkMode'
  | 'assertLightMode'
  | 'assertInFront'
> = {
  assertVisible: (selector, performance) => awaitPresence(selector, performance, performance.waitMs),
  assertNotVisible: (selector, { actions, waitMs }) =>
    awaitAbsence(selector, actions, waitMs, { waits: false }),
  assertTrue: ({ condition }, { step, mistyped }) =>
    isTrue(condition)
      ? Promise.resolve(mistyped.scriptAsserted())
      : Promise.reject(checkFailed(`${String(step.args.condition)} evaluated to ${quoted(condition)}.`)),
  extendedWaitUntil: async ({ visible, notVisible, timeout }, performance) => {
    const ms = timeout ?? performance.waitMs;
    if (visible) await awaitPresence(visible, performance, ms);
    if (notVisible) await awaitAbsence(notVisible, performance.actions, ms, { waits: true });
  },
  assertDarkMode: mode(true),
  assertLightMode: mode(false),
  assertInFront: async (args, { actions, waitMs, appId }) => {
    const check = { text: args.appId ?? appId, is: 'in front' } as const;
    if (!(await actions.until((screen) => evaluateCheck(check, screen).held, waitMs)))
      throw checkFailed(
        `Waited ${seconds(waitMs)} for ${check.text}. ${evaluateCheck(check, actions.screen).found}`,
      );
  },
};
