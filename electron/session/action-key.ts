import { definitionOf } from '#shared/actions/catalogue';
import { confirms } from '#shared/policy/risky-words';
import { pageKey } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import type { Prepared } from '../actions/prepare';
import { appActedOn } from './policy/risks';

/** Equal for the same action on the same control of the same app, however the control was named. */
export function actionKey({ action, target }: Pick<Prepared, 'action' | 'target'>, screen: Screen): string {
  const { element } = target;
  const isNamed = element && (element.label !== '' || element.id !== '');
  // The switches of a list share an id, and differ only in their rows.
  const control = element && [
    element.role,
    element.id,
    element.role === 'field' ? '' : element.label,
    element.caption,
  ];
  // An index alone would be another place to drop it on another screen.
  const { label, id, caption } = target.destination?.element ?? {};
  // An OK means whatever its page asks, so it is the same only on the same page.
  const page =
    element && (!isNamed || confirms(element.label)) ? [pageKey(screen), element.bounds] : undefined;
  const isPointer = element && definitionOf(action.action).targetKind === 'pointer';
  const naming = isPointer
    ? { text: undefined, id: undefined, ...(isNamed && { x: undefined, y: undefined }) }
    : {};
  return JSON.stringify([
    { ...action, index: undefined, ...naming },
    control,
    [label, id, caption],
    page,
    appActedOn(action, target, screen),
  ]);
}
