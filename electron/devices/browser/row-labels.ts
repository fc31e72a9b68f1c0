import { type Bounds, heightOf } from '#shared/geometry';
import { MAX_ROW_SHARE } from '#shared/screen/captions';
import { FRAGMENT_CLASS, type UiNode } from '#shared/screen/model';
import { has, isButton, isInteractive, textsOf } from '#shared/screen/node-traits';
import { type DomNode, type DomOf, selfAndAncestors } from './markup';

/** A count or a sign does not say which row it is. */
const NAMES_SOMETHING = /\p{L}|\d{4}/u;

const onOneLine = ({ bounds: a }: UiNode, { bounds: b }: UiNode): boolean => a[1] < b[3] && b[1] < a[3];

function groupBy<Key>(nodes: UiNode[], keysOf: (node: UiNode) => Key[]): Map<Key, UiNode[]> {
  const groups = new Map<Key, UiNode[]>();
  for (const node of nodes)
    for (const key of keysOf(node)) if (!groups.get(key)?.push(node)) groups.set(key, [node]);
  return groups;
}

/** Finds the text that names each control's row. The rows are in the document, because the nodes leave out plain containers. */
export function addRowLabels(nodes: UiNode[], domOf: DomOf, screen: Bounds): void {
  const positions = new Map(nodes.map((node, position) => [node, position]));
  const holdersOf = (node: UiNode): DomNode[] => selfAndAncestors(domOf(node));
  const nameOf = (node: UiNode): string => textsOf(node)[0] ?? '';
  const kindOf = (node: UiNode): string =>
    [node.className, node.icon, has(node, 'editable') ? node.description + node.hint : nameOf(node)].join();
  const controls = nodes.filter((node) => isInteractive(node) && !has(node, 'scrollable'));
  const labels = nodes.filter(
    (node) =>
      node.className !== FRAGMENT_CLASS &&
      !has(node, 'editable') &&
      !isButton(node) &&
      NAMES_SOMETHING.test(nameOf(node)),
  );
  const [labelsIn, controlsIn] = [groupBy(labels, holdersOf), groupBy(controls, holdersOf)];
  const [byName, kinds] = [
    groupBy(labels, (node) => [nameOf(node)]),
    new Map(controls.map((node) => [node, kindOf(node)])),
  ];
  const byKind = groupBy(controls, (node) => [kinds.get(node)]);

  function labelFor(control: UiNode): UiNode | undefined {
    const [self, ...holders] = holdersOf(control);
    const own = new Set(self && labelsIn.get(self));
    const isTwin = (other: UiNode): boolean => other !== control && kinds.get(other) === kinds.get(control);
    const isRepeated = (byKind.get(kinds.get(control))?.length ?? 0) > 1;
    // A field or a toggle is also found by its caption, so one that has a name of its own must not get a distant text.
    const isNamedInput = has(control, 'editable')
      ? control.description + control.hint !== ''
      : has(control, 'checkable') && nameOf(control) !== '';
    if (isNamedInput && !isRepeated) return undefined;
    let repeatedLabel: UiNode | undefined;
    for (const holder of holders) {
      const isPage = holder.tag === 'BODY' || heightOf(holder.bounds) > heightOf(screen) * MAX_ROW_SHARE;
      if (isPage && !isRepeated) break;
      const near = labelsIn.get(holder)?.filter((label) => !own.has(label)) ?? [];
      const twins = isRepeated ? (controlsIn.get(holder)?.filter(isTwin) ?? []) : [];
      const plain = near.filter((label) => !isInteractive(label));
      // This is the list, and its first text would be another row's.
      if (twins.some((twin) => repeatedLabel ?? !onOneLine(twin, control)))
        return (
          repeatedLabel ??
          plain.find((label) => onOneLine(label, control)) ??
          plain.findLast((label) => (positions.get(label) ?? 0) < (positions.get(control) ?? 0))
        );
      const unique = near.find((label) => byName.get(nameOf(label))?.length === 1);
      if (unique) return unique;
      repeatedLabel ??= plain[0];
    }
    return repeatedLabel;
  }

  for (const control of controls) {
    const label = labelFor(control);
    if (label) control.rowLabel = positions.get(label);
  }
}
