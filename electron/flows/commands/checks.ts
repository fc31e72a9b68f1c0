import { TapwardenError } from '../../../shared/errors';
import type { Condition } from '../../../shared/flows/commands';
import { type Selector, selectorInWords } from '../../../shared/flows/selector';
import { evaluateCheck } from '../../../shared/screen/checks';
import { complete, type Screen } from '../../../shared/screen/model';
import { quoted } from '../../../shared/words';
import { partOf } from '../../devices/device';
import { type Driver, seconds } from '../driver';
import { matchesOf } from '../match';
import type { Perform, Performers } from '../performer';
import { isTrue } from '../template';

export const checkFailed = (message: string): TapwardenError =>
  new TapwardenError('CHECK_FAILED', message, '');

const shows = (selector: Selector, screen: Screen): boolean => matchesOf(selector, screen).length > 0;

async function awaitAbsence(selector: Selector, driver: Driver, ms: number): Promise<void> {
  if (!(await driver.until((screen) => !shows(selector, screen), ms, [selector], true)))
    throw checkFailed(`After ${seconds(ms)}, ${selectorInWords(selector)} is still on the screen.`);
}

/** All of its parts must hold. */
export async function holds(
  { platform, true: text = 'true', visible, notVisible }: Condition,
  driver: Driver,
  actualPlatform: string,
): Promise<boolean> {
  if ((platform ?? actualPlatform) !== actualPlatform || !isTrue(text)) return false;
  if (!visible && !notVisible) return true;
  const held = await driver.until(
    (screen) => (!visible || shows(visible, screen)) && !(notVisible && shows(notVisible, screen)),
    driver.briefMs,
    [visible ?? [], notVisible ?? []].flat(),
    notVisible !== undefined,
  );
  if (visible && !shows(visible, driver.screen)) complete(driver.screen);
  return held;
}

const mode =
  (dark: boolean): Perform<object> =>
  async (_, { device, signal }) => {
    if ((await partOf(device, 'conditions').isOn('dark mode', signal)) !== dark)
      throw checkFailed(`Dark mode is ${dark ? 'off' : 'on'}.`);
  };

export const checkCommands: Performers<
  | 'assertVisible'
  | 'assertNotVisible'
  | 'assertTrue'
  | 'extendedWaitUntil'
  | 'assertDarkMode'
  | 'assertLightMode'
  | 'assertInFront'
> = {
  assertVisible: (selector, { driver, waitMs }) => driver.find(selector, waitMs),
  assertNotVisible: (selector, { driver, waitMs }) => awaitAbsence(selector, driver, waitMs),
  assertTrue: ({ condition }, { step }) =>
    isTrue(condition)
      ? Promise.resolve()
      : Promise.reject(checkFailed(`${String(step.args.condition)} came to ${quoted(condition)}.`)),
  extendedWaitUntil: async ({ visible, notVisible, timeout }, { driver, waitMs }) => {
    if (visible) await driver.find(visible, timeout ?? waitMs);
    if (notVisible) await awaitAbsence(notVisible, driver, timeout ?? waitMs);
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
