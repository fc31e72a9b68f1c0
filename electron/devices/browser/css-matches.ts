import type { CDPSession } from 'playwright-core';
import { messageOf, newError } from '#shared/errors';
import { areaOf, type Bounds, intersect } from '#shared/geometry';
import { FRAGMENT_CLASS, plainNode, type UiNode } from '#shared/screen/model';
import { quoted } from '#shared/text';
import type { Box } from './page-layout';

/** The ids of the main frame's elements that each selector matches. */
export async function queryCss(cdp: CDPSession, selectors: string[]): Promise<Map<string, number[]>> {
  const found = new Map<string, number[]>();
  if (selectors.length === 0) return found;
  const { root } = await cdp.send('DOM.getDocument', { depth: 0 });
  for (const selector of selectors) {
    const { nodeIds } = await cdp
      .send('DOM.querySelectorAll', { nodeId: root.nodeId, selector })
      .catch((error: unknown) => {
        if (!messageOf(error).includes('DOM Error while querying')) throw error;
        throw newError.INVALID_FLOW(`${quoted(selector)} is not a CSS selector.`, 'Correct it.');
      });
    const described = await Promise.all(nodeIds.map((nodeId) => cdp.send('DOM.describeNode', { nodeId })));
    found.set(
      selector,
      described.map(({ node }) => node.backendNodeId),
    );
  }
  return found;
}

/** Marks the nodes that match. A visible match with no node, such as a spinner, gets one that is no element. */
export function markCss(
  nodes: UiNode[],
  matches: Map<string, number[]>,
  boxes: Map<number, Box>,
  page: { app: string; screen: Bounds },
): void {
  const texts = nodes.filter(({ className }) => className !== FRAGMENT_CLASS);
  const byRef = new Map(nodes.map((node) => [node.ref, node]));
  const orderOf = ({ ref = -1 }: UiNode): number => boxes.get(ref)?.order ?? 0;
  const isWithin = (box: Box | undefined, holder: Box): boolean =>
    box !== undefined && (box === holder || isWithin(box.parent, holder));
  for (const [selector, refs] of matches) {
    for (const ref of refs) {
      const box = boxes.get(ref);
      const bounds = box?.shown && intersect(box.shown, page.screen);
      if (!bounds || areaOf(bounds) === 0) continue;
      let node = byRef.get(ref);
      if (!node) {
        node = plainNode({
          parent: nodes.length > 0 ? 0 : null,
          className: FRAGMENT_CLASS,
          id: box.attributes.get('id') ?? '',
          app: page.app,
          bounds,
          ref,
        });
        const within = (all: UiNode[]): string =>
          all
            .filter((each) => each.text !== '' && isWithin(boxes.get(each.ref ?? -1), box))
            .sort((a, b) => orderOf(a) - orderOf(b))
            .map(({ text }) => text)
            .join(' ');
        node.text = within(texts) || within(nodes);
        nodes.push(node);
        byRef.set(ref, node);
      }
      node.css = [...(node.css ?? []), selector];
    }
  }
}
