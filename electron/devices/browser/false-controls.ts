import { areaOf } from '#shared/geometry';
import type { UiNode } from '#shared/screen/model';
import { has, isTouchable, textsOf } from '#shared/screen/node-traits';
import { CONTROL_ROLES } from './aria-roles';
import { type DomOf, roleIn } from './markup';

/** A click handler or a pointer cursor on one of these is meant for what it contains. */
export const COLLECTION_TAGS = /^(HTML|BODY|UL|OL|DL|TABLE|THEAD|TBODY|FORM)$/i;
const COLLECTION_ROLES =
  /^(list|listbox|menu|menubar|tablist|tree|treegrid|grid|table|radiogroup|dialog|alertdialog|tabpanel)$/;
/** One icon that takes up less of a picture, such as a heart on a photo, is not what the picture is for. */
const MIN_INNER_SHARE = 0.25;

/** Pages often handle clicks on a node around their controls. That node is not a control itself. */
export function unmarkFalseControls(nodes: UiNode[], domOf: DomOf): void {
  const inside = nodes.map(() => ({ controls: [] as UiNode[], hasOwnText: false, texts: 0 }));
  const allTexts = nodes.filter((node) => textsOf(node).length > 0).length;
  for (const [position, node] of [...nodes.entries()].reverse()) {
    const [own, outer, dom] = [inside[position], inside[node.parent ?? -1], domOf(node)];
    if (!own) continue;
    const isNamed = textsOf(node).length > 0;
    if (dom && has(node, 'clickable') && !has(node, 'editable') && !CONTROL_ROLES.test(node.className)) {
      const [first, second] = own.controls;
      const onlyWraps =
        first !== undefined &&
        !isNamed &&
        !own.hasOwnText &&
        (second !== undefined ||
          first.text !== '' ||
          areaOf(first.bounds) >= areaOf(node.bounds) * MIN_INNER_SHARE);
      const isWholePage = second !== undefined && own.texts === allTexts;
      if (onlyWraps || isWholePage || COLLECTION_TAGS.test(dom.tag) || COLLECTION_ROLES.test(roleIn(dom)))
        node.flags = node.flags.filter((flag) => flag !== 'clickable');
    }
    if (!outer) continue;
    outer.texts += own.texts + Number(isNamed);
    outer.controls.push(...(isTouchable(node) ? [node] : own.controls.slice(0, 2)));
    outer.hasOwnText ||= !isTouchable(node) && (isNamed || own.hasOwnText);
  }
}
