import type { UiNode } from './model';
import { originalOf } from './originals';

/** The addresses of a page's links. They may contain tokens, so they are kept apart from the tree, which is stored. */
export const links = new WeakMap<UiNode, string>();

export function linkOf(node: UiNode | undefined): URL | undefined {
  const address = node && links.get(originalOf(node));
  return address !== undefined && URL.canParse(address) ? new URL(address) : undefined;
}
