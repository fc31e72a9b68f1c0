import type { UiNode } from './model';

const KEYBOARDS = /inputmethod|\.honeyboard$|\.swiftkey$/;

/** Whether the node belongs to the system's bars or to a keyboard, which some trees include. */
export const isSystemUi = ({ app }: UiNode): boolean => app === 'com.android.systemui' || KEYBOARDS.test(app);
