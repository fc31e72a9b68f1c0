import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { chordOf, type Key } from '#shared/actions/keys';
import type { BuiltInRule } from '#shared/policy/built-in-rules';
import { confirms, type LabelRule, risksIn } from '#shared/policy/risky-words';
import { deniesPermission, grantsPermission } from '#shared/screen/system-apps';
import { elementAt, focusedField } from '#shared/screen/find';
import {
  ancestorsOf,
  type Element,
  isControl,
  isOnlyPixels,
  type Screen,
  shortId,
} from '#shared/screen/model';
import type { Target } from '../../actions/target';

/** One thing that an action affects, with the risks that the built-in rules find in it. */
export interface RiskMatch {
  app?: string;
  label?: string;
  risks: { rule: BuiltInRule; why: string }[];
}

const consequences: Record<LabelRule, string> = {
  paying: 'pay for something',
  sending: 'send something',
  deleting: 'delete something',
  permissions: 'grant a permission',
  installing: 'install something',
};
const MESSAGE_FIELD = /message|comment|reply|compose|chat/i;
const SUBMITTING_KEYS: Key[] = ['ENTER', 'NUMPAD_ENTER', 'CENTER', 'SPACE'];

export function mayPressControl(action: DeviceAction): boolean {
  const { risk, targetKind } = definitionOf(action.action);
  if (action.action === 'press') {
    const { held = [], key = '' } = chordOf(action.key) ?? {};
    // A shortcut may press any button.
    return SUBMITTING_KEYS.includes(key) || held.some((name) => name !== 'shift');
  }
  return risk === 'target' || risk === 'submit' || (targetKind === 'pointer' && action.action !== 'hover');
}

/** The elements whose words say what the action would do. */
function subjectsOf(action: DeviceAction, { element, destination }: Target, screen: Screen): Element[] {
  if (destination) return [{ element }, destination].flatMap((end) => subjectsOf(action, end, screen));
  if (!mayPressControl(action))
    return element && definitionOf(action.action).targetKind === 'field' ? [element] : [];
  // Which button a key presses is the app's choice. A Flutter page marks none of them as a control.
  const controls = screen.elements.filter((each) => isControl(each) && each.role !== 'field');
  if (definitionOf(action.action).risk === 'submit') return controls.length > 0 ? controls : screen.elements;
  const dropped = action.action === 'drag' ? elementAt(screen, { x: action.x2, y: action.y2 }) : undefined;
  if (dropped) return element ? [element, dropped] : [dropped];
  if (!element) return [];
  if (confirms(element.label)) return screen.elements;
  // A touch on plain text goes to the control around it.
  return [element, ...(element.touchable ? [] : ancestorsOf(element, screen).filter(isControl).slice(0, 1))];
}

function riskOf({ role, id, label, icon = '', caption = '' }: Element, app: string): RiskMatch {
  const idWords = `${shortId(id)} ${icon}`.trim().replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
  const name = label || `${idWords} ${role === 'button' ? '' : caption}`;
  const found =
    role === 'field' || deniesPermission(id) ? [] : risksIn(grantsPermission(id) ? 'allow' : name);
  const risks = found.map(([rule, word]) => ({ rule, why: `May ${consequences[rule]} ("${word}")` }));
  return { app, label: role === 'field' ? `${name} ${caption}` : name, risks };
}

/** Leaving an app with Back does not count as using it. */
export function appActedOn({ action }: DeviceAction, target: Target, screen: Screen): string | undefined {
  const { targetKind } = definitionOf(action);
  return (
    target.app ??
    (targetKind === 'device' || targetKind === 'nothing' || action === 'back' ? undefined : screen.app)
  );
}

/** Judged from the action and its resolved target, and never from what a planner says of them. */
export function risksOf(action: DeviceAction, target: Target, screen: Screen): RiskMatch[] {
  const { risk, targetKind } = definitionOf(action.action);
  const app = appActedOn(action, target, screen);
  const ofAction = typeof risk === 'object' ? [{ rule: risk.rule, why: risk.always }] : [];
  // On a desktop any key may be a shortcut of the window that has the focus.
  const sendsKeys = targetKind === 'field' || action.action === 'press';
  if ((screen.unreadable && mayPressControl(action)) || (isOnlyPixels(screen) && sendsKeys))
    ofAction.push({ rule: 'unread', why: 'What it would press is not known' });
  const field = risk === 'submit' && mayPressControl(action) ? focusedField(screen) : undefined;
  // Many chats send on Enter, and show no button for it.
  if (
    field &&
    MESSAGE_FIELD.test(
      [field.id, field.caption, ...field.texts.filter((text) => text !== field.value)].join(),
    )
  )
    ofAction.push({ rule: 'sending', why: 'May send the message' });
  // A list may act as soon as an option is chosen.
  const chosen =
    action.action === 'select_option' && target.element ? [{ ...target.element, label: action.option }] : [];
  const ofLabels = [...subjectsOf(action, target, screen), ...chosen].map((element) =>
    riskOf(element, screen.app),
  );
  return [{ app, label: ofLabels[0]?.label, risks: ofAction }, ...ofLabels];
}
