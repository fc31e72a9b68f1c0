import { definitionOf } from '#shared/actions/catalogue';
import { newError } from '#shared/errors';
import type { Start } from '#shared/explore/exploration';
import { isSettingsApp } from '#shared/screen/system-apps';
import { ancestorsOf, type Screen } from '#shared/screen/model';
import { containsPhrase } from '#shared/text';
import { namingOf, resolveTarget } from '../../actions/target';
import { controlsOf, type Control } from '../../agent/planners/explorer/controls';
import type { ResolvedStep } from '../../agent/planners/explorer/steps';
import type { FlowOptions } from '../../flows/run/command-context';
import type { Policy } from '../../session/policy/policy';
import { mayPressControl } from '../../session/policy/risks';
import type { RunSession } from '../../session/run-session';

const SIGN_OUT =
  'sign out, sign off, log out, log off, logout, signout, cerrar sesión, sair, déconnexion, se déconnecter, abmelden, esci, uitloggen, wyloguj, выйти, çıkış, 退出登录, 登出, ログアウト, 로그아웃'.split(
    ', ',
  );

export const signsOut = ({ element }: Control): boolean =>
  SIGN_OUT.some((words) => containsPhrase(element.label, words));

export const leadsAway = (host: string): string => `Leads to another site (${host})`;

/** In the Settings app, only a row that opens another page changes nothing. */
const opensPage = ({ element, isButton, isOn }: Control): boolean =>
  element.role === 'button' && !isButton && isOn === undefined;

/** Why the explorer must not take an action with nobody watching. */
export function reasonToSkip(
  { action, control }: ResolvedStep,
  screen: Screen,
  policy: Policy,
  start: Start,
): string | undefined {
  const { element } = control ?? {};
  // A disabled control can be judged, but not resolved.
  const target =
    element && element.index === namingOf(action).index ? { element } : resolveTarget(action, screen);
  const { effect, risk = '' } = policy.judge(action, target, screen, 'planner');
  if (effect !== 'allow') return risk;
  const { protocol = 'javascript:', host = '' } = control?.link ?? {};
  if (protocol !== 'javascript:' && host !== screen.app)
    return protocol.startsWith('http') ? leadsAway(host) : `Opens another program (${protocol})`;
  if (isSettingsApp(screen.app) && (control ? !opensPage(control) : mayPressControl(action)))
    return "May change the phone's settings";
  if (control && signsOut(control) && !start.setup && !start.erasesData)
    return 'Signs out, and there is no setup to sign in again';
  return undefined;
}

/** A test's steps are never asked about. But nobody has read the explorer's test yet, and the app may have changed under it. */
export const guardOfTest =
  ({ policy, device }: RunSession, start: Start, file: string): FlowOptions['beforeAction'] =>
  async (action, screen, step) => {
    if (step?.source.file !== file || !mayPressControl(action)) return;
    await device.stayOnSite?.(screen.app, () => undefined);
    const { element } = resolveTarget(action, screen);
    const isTouch = definitionOf(action.action).targetKind === 'pointer';
    const touched = element && isTouch ? [element, ...ancestorsOf(element, screen)] : [];
    const control = controlsOf(screen).findLast((each) => touched.includes(each.element));
    const reason = reasonToSkip({ action, control }, screen, policy, start);
    if (reason !== undefined) throw newError.NEEDS_APPROVAL(`The explorer skips this step. ${reason}.`);
  };
