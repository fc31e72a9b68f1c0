let typing = false;
let lastKeyAt = -Infinity;

/** Whether a text was begun and not ended. If its field has gone meanwhile, its letters are still no shortcuts. */
export const isTyping = (): boolean => typing;
export const setTyping = (value: boolean): void => void (typing = value);

/** The time since the last character key, the one that is being handled apart. */
export const msSinceLastKey = (): number => performance.now() - lastKeyAt;

const TEXT_FIELDS =
  'textarea, input:not([type=checkbox], [type=radio], [type=range]), [contenteditable=true]';

// On the window, so that it receives each key after the shortcuts do.
window.addEventListener('keydown', ({ key, target, defaultPrevented }) => {
  const submits = key === 'Enter' && (defaultPrevented || target instanceof HTMLInputElement);
  if (submits || key === 'Escape' || key === 'Tab') {
    typing = false;
    lastKeyAt = -Infinity;
  } else if (/^.$/u.test(key)) {
    typing ||= target instanceof Element && target.matches(TEXT_FIELDS);
    lastKeyAt = performance.now();
  }
});
window.addEventListener('pointerdown', () => setTyping(false), { capture: true });
