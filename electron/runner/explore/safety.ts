import type { Start } from '#shared/explore/exploration';
import { isSettingsApp } from '#shared/screen/android';
import type { Screen } from '#shared/screen/model';
import { containsPhrase } from '#shared/text';
import { resolveTarget } from '../../actions/target';
import type { Control } from '../../agent/planners/explorer/controls';
import type { ResolvedStep } from '../../agent/planners/explorer/steps';
import type { Policy } from '../../session/policy/policy';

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
  const target = control ? { element: control.element } : resolveTarget(action, screen);
  const { effect, risk = '' } = policy.judge(action, target, screen, 'planner');
  if (effect !== 'allow') return risk;
  const { protocol = 'javascript:', host = '' } = control?.link ?? {};
  if (protocol !== 'javascript:' && host !== screen.app)
    return protocol.startsWith('http') ? leadsAway(host) : `Opens another program (${protocol})`;
  if (isSettingsApp(screen.app) && (control ? !opensPage(control) : action.action === 'enter'))
    return "May change the phone's settings";
  if (control && signsOut(control) && !start.setup && !start.erasesData)
    return 'Signs out, and there is no setup to sign in again';
  return undefined;
}
