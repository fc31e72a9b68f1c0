import type { UiNode } from './model';

/** What each masked node really shows. It is only matched against, and never stored, shown or sent. */
export const originals = new WeakMap<UiNode, UiNode>();

export const originalOf = (node: UiNode): UiNode => originals.get(node) ?? node;

/** Whether a text that is looked for is itself written as a masked screen has it, also as a pattern. */
export const namesSecret = (text: string): boolean => /\$\\?\{secret\\?\.|part of a secret/.test(text);
