import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { keyCodeOf } from '../../shared/actions/keys';
import type { Ask } from '../../shared/runs/events';
import { ancestorsOf, type Element, isControl, type Screen, shortId } from '../../shared/screen/model';
import { containsPhrase } from '../../shared/words';
import type { Target } from './target';

/** Words on a control that mark it as risky. A safety net, not a guarantee. */
const riskyWords = {
  'pay for something': [
    'pay',
    'buy',
    'purchase',
    'place order',
    'order now',
    'subscribe',
    'donate',
    'transfer',
  ],
  'send something': ['send', 'post', 'publish', 'submit', 'share', 'call'],
  'delete something': [
    'delete',
    'remove',
    'erase',
    'discard',
    'reset',
    'uninstall',
    'clear data',
    'clear storage',
  ],
  'grant a permission': ['allow', 'grant', 'while using the app', 'only this time'],
  'install something': ['install'],
};
const CONFIRMS = /^(ok|yes|confirm|continue)\b/i;
const SUBMITTING_KEYS = ['enter', 'numpad_enter', 'dpad_center', 'space'].map(keyCodeOf);

/** What the action may do that is hard to undo, judged from its target and never from what a planner says. */
export function riskOf(action: DeviceAction, { element }: Target, screen: Screen): string | undefined {
  const { risk } = definitionOf(action.action);
  if (typeof risk === 'object') return risk.always;
  if (risk === 'none') return undefined;
  if (risk === 'submit') {
    const submits = action.action !== 'press' || SUBMITTING_KEYS.includes(keyCodeOf(action.key));
    return submits ? firstRisk(screen.elements.filter(isControl)) : undefined;
  }
  if (!element) return undefined;
  // A touch on plain text goes to the control around it.
  const around = element.touchable ? [] : ancestorsOf(element, screen).filter(isControl).slice(0, 1);
  return firstRisk(CONFIRMS.test(element.label) ? screen.elements : [element, ...around]);
}

export const needsDecision = (ask: Ask, risk: string | undefined): boolean =>
  ask === 'every' || (ask === 'risky' && risk !== undefined);

function firstRisk(elements: Element[]): string | undefined {
  for (const element of elements.filter(({ role }) => role !== 'field')) {
    const idWords = shortId(element.id).replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
    const name = element.label || `${idWords} ${element.role === 'button' ? '' : (element.caption ?? '')}`;
    for (const [risk, words] of Object.entries(riskyWords)) {
      const word = words.find((candidate) => containsPhrase(name, candidate));
      if (word) return `May ${risk} ("${word}")`;
    }
  }
  return undefined;
}
