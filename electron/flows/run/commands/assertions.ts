import { TapwardenError } from '../../../../shared/errors';
import type { Condition } from '../../../../shared/flows/commands';
import { type Selector, formatSelector } from '../../../../shared/flows/selector';
import { evaluateCheck } from '../../../../shared/screen/checks';
import { complete, doubtAboutAbsence, type Screen } from '../../../../shared/screen/model';
import { quoted } from '../../../../shared/text';
import { partOf } from '../../../devices/device';
import { isToast } from '../../../session/screen/toasts';
import { isTrue } from '../../scripting/template';
import { matchesOf } from '../../selectors/match';
import { matchAhead } from '../../selectors/screen-patterns';
import type { Handler, CommandContext, CommandHandlers } from '../command-context';
import { type FlowActions, NotFound, seconds } from '../flow-actions';

export const checkFailed = (message: string): TapwardenError =>
  new TapwardenError('CHECK_FAILED', message, '');

const shows = (selector: Selector, screen: Screen): boolean => matchesOf(selector, screen).length > 0;

/** A toast goes by itself, so only a step that `waits` may outlast one. */
async function awaitAbsence(
  selector: Selector,
  driver: FlowActions,
  ms: number,
  { waits }: { waits: boolean },
): Promise<void> {
  const name = formatSelector(selector);
  const isAbsent = (screen: Screen): boolean => !shows(selector, screen) && !doubtAboutAbsence(screen);
  const hasToast = (screen: Screen): boolean =>
    !waits && (screen.unreadToast === true || matchesOf(selector, screen).some(isToast));
  const conclude = (message: string): void => {
    if (shows(selector, driver.screen)) throw checkFailed(message);
    const doubt = doubtAboutAbsence(complete(driver.screen));
    if (doubt) throw doubt;
  };
  const wait = async (): Promise<void> => {
    await driver.until((screen) => isAbsent(screen) || hasToast(screen), ms, [selector], {
      needsAbsence: true,
      toasts: true,
    });
    conclude(
      hasToast(driver.screen)
        ? `A toast shows ${name}.`
        : `After ${seconds(ms)}, ${name} is still on the screen.`,
    );
  };
  await driver.readToasts();
  await wait();
  const { screen } = driver;
  await driver.awaitReaction();
  if (driver.screen === screen) return;
  await matchAhead([selector], driver.screen, driver.signal);
  // The app may pass through a blank screen, but what it shows in answer is not waited out.
  if (waits || !shows(selector, driver.screen)) await wait();
  else conclude(`The app reacted late, and showed ${name}.`);
}

async function awaitPresence(
  selector: Selector,
  { driver, mistyped }: CommandContext,
  ms: number,
): Promise<void> {
  const isShown = (screen: Screen): boolean => shows(selector, screen);
  await matchAhead([selector], driver.screen, driver.signal);
  if (!isShown(driver.screen)) await driver.readToasts();
  if (!(await driver.until(isShown, ms, [selector], { toasts: true })))
    throw new NotFound(selector, [driver.screen], ms);
  for (const node of matchesOf(selector, driver.screen)) mistyped.asserted(selector, node, driver.screen);
}

/** All of its parts must hold. */
export async function holds(
  { platform, true: text = 'true', visible, notVisible }: Condition,
  driver: FlowActions,
  actualPlatform: string,
): Promise<boolean> {
  if ((platform ?? actualPlatform) !== actualPlatform || !isTrue(text)) return false;
  if (!visible && !notVisible) return true;
  const held = await driver.until(
    (screen) => (!visible || shows(visible, screen)) && !(notVisible && shows(notVisible, screen)),
    driver.briefMs,
    [visible ?? [], notVisible ?? []].flat(),
    { needsAbsence: notVisible !== undefined },
  );
  if (visible && !shows(visible, driver.screen)) complete(driver.screen);
  return held;
}

const mode =
  (dark: boolean): Handler<object> =>
  async (_, { device, signal }) => {
    if ((await partOf(device, 'conditions').isOn('dark mode', signal)) !== dark)
      throw checkFailed(`Dark mode is ${dark ? 'off' : 'on'}.`);
  };

export const checkCommands: CommandHandlers<
  | 'assertVisible'
  | 'assertNotVisible'
  | 'assertTrue'
  | 'extendedWaitUntil'
  | 'assertDarkMode'
  | 'assertLightMode'
  | 'assertInFront'
> = {
  assertVisible: (selector, performance) => awaitPresence(selector, performance, performance.waitMs),
  assertNotVisible: (selector, { driver, waitMs }) =>
    awaitAbsence(selector, driver, waitMs, { waits: false }),
  assertTrue: ({ condition }, { step, mistyped }) =>
    isTrue(condition)
      ? Promise.resolve(mistyped.scriptAsserted())
      : Promise.reject(checkFailed(`${String(step.args.condition)} came to ${quoted(condition)}.`)),
  extendedWaitUntil: async ({ visible, notVisible, timeout }, performance) => {
    const ms = timeout ?? performance.waitMs;
    if (visible) await awaitPresence(visible, performance, ms);
    if (notVisible) await awaitAbsence(notVisible, performance.driver, ms, { waits: true });
  },
  assertDarkMode: mode(true),
  assertLightMode: mode(false),
  assertInFront: async (args, { driver, waitMs, appId }) => {
    const check = { text: args.appId ?? appId, is: 'in front' } as const;
    if (!(await driver.until((screen) => evaluateCheck(check, screen).held, waitMs)))
      throw checkFailed(
        `Waited ${seconds(waitMs)} for ${check.text}. ${evaluateCheck(check, driver.screen).found}`,
      );
  },
};
