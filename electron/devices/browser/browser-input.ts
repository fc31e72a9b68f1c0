import type { Page } from 'playwright-core';
import type { Chord, Key, Modifier } from '#shared/actions/keys';
import type { Point } from '#shared/geometry';
import { screenBounds } from '#shared/screen/model';
import type { Hover, Input, Mouse, Pointers } from '../device';
import { keyIn, MouseInput } from '../mouse';
import { DATE_TYPES, isIsoDate } from './dates';
import { choiceAt, covered, listPopup, pressOnPopup } from './native-popups';
import type { Tab } from './tab';
import { type Tabs, VIEWPORT } from './tabs';

const KEYS = {
  ENTER: 'Enter',
  NUMPAD_ENTER: 'NumpadEnter',
  TAB: 'Tab',
  SPACE: 'Space',
  ESCAPE: 'Escape',
  BACKSPACE: 'Backspace',
  FORWARD_DELETE: 'Delete',
  INSERT: 'Insert',
  UP: 'ArrowUp',
  DOWN: 'ArrowDown',
  LEFT: 'ArrowLeft',
  RIGHT: 'ArrowRight',
  PAGE_UP: 'PageUp',
  PAGE_DOWN: 'PageDown',
  HOME: 'Home',
  LINE_START: 'Home',
  // On a Mac, End scrolls the page.
  END: process.platform === 'darwin' ? 'Meta+ArrowRight' : 'End',
  COMMA: 'Comma',
  PERIOD: 'Period',
  MINUS: 'Minus',
  EQUALS: 'Equal',
  SLASH: 'Slash',
  BACK: 'BrowserBack',
};
// Flows are shared between systems, so ctrl is the key that shortcuts use on this one.
const MODIFIERS = { ctrl: 'ControlOrMeta', shift: 'Shift', alt: 'Alt', meta: 'Meta' };

/** The browser's own mouse and keyboard events, which look like a person's to the page. */
export class BrowserInput extends MouseInput implements Input, Mouse, Hover {
  protected readonly button: Pointers = {
    most: 1,
    send: (event, _, { x, y }, signal) =>
      this.onPage(signal, async ({ mouse }) => {
        await mouse.move(x, y);
        if (event !== 'move') await mouse[event]();
      }),
    release: () => this.onPage(AbortSignal.timeout(3000), ({ mouse }) => mouse.up()).catch(() => undefined),
  };

  constructor(private readonly tabs: Tabs) {
    super();
  }

  tap(point: Point, signal: AbortSignal): Promise<void> {
    return this.tabs.use(signal, async (tab) => {
      const { popup } = tab;
      if (popup) {
        const choice = choiceAt(point, popup, screenBounds(VIEWPORT));
        if (choice ?? popup.kind === 'list') await close(tab, choice?.take ?? popup.dismiss);
        return;
      }
      const evaluate = async (expression: string): Promise<unknown> =>
        (await tab.cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
      const list = await tab.unlessDialog(listPopup(evaluate, point));
      signal.throwIfAborted();
      tab.popup ??= list;
      if (!tab.popup) await tab.unlessDialog(tab.page.mouse.click(point.x, point.y));
    });
  }

  doubleTap({ x, y }: Point, signal: AbortSignal): Promise<void> {
    return this.onPage(signal, ({ mouse }) => mouse.dblclick(x, y));
  }

  rightClick({ x, y }: Point, signal: AbortSignal): Promise<void> {
    return this.onPage(signal, ({ mouse }) => mouse.click(x, y, { button: 'right' }));
  }

  moveTo(point: Point, signal: AbortSignal): Promise<void> {
    return this.button.send('move', 0, point, signal);
  }

  clickWith({ x, y }: Point, held: Modifier[], signal: AbortSignal): Promise<void> {
    return this.onPage(signal, async ({ mouse, keyboard }) => {
      const keys = held.map((name) => MODIFIERS[name]);
      try {
        for (const key of keys) await keyboard.down(key);
        await mouse.click(x, y);
      } finally {
        for (const key of keys) await keyboard.up(key);
      }
    });
  }

  scroll(from: Point, to: Point, _: number, signal: AbortSignal): Promise<void> {
    return this.onPage(signal, async ({ mouse }) => {
      await mouse.move(from.x, from.y);
      await mouse.wheel(from.x - to.x, from.y - to.y);
    });
  }

  async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    for (const [name, key] of keys.map((each) => [each, keyIn(KEYS, each)] as const))
      await this.tabs.use(signal, async (tab) => {
        const { page, popup } = tab;
        if (popup) return pressOnPopup(name, popup, (answer) => close(tab, answer));
        await tab.unlessDialog<unknown>(
          key === KEYS.BACK ? page.goBack({ waitUntil: 'commit' }) : page.keyboard.press(key),
        );
      });
  }

  pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    return this.onPage(signal, ({ keyboard }) =>
      keyboard.press([...held.map((name) => MODIFIERS[name]), keyIn(KEYS, key)].join('+')),
    );
  }

  /** Takes any text. A new line is inserted, because Enter would submit the form. */
  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    if (await this.tabs.use(signal, async (tab) => !tab.popup && tab.unlessDialog(setDate(tab, text))))
      return;
    for (const character of text)
      await this.tabs.use(signal, async (tab) => {
        const { popup, page } = tab;
        if (popup?.text !== undefined) popup.text += character;
        else if (popup) throw covered();
        else
          await tab.unlessDialog(page.keyboard[/[ -~]/.test(character) ? 'type' : 'insertText'](character));
      });
  }

  private onPage(signal: AbortSignal, work: (page: Page) => Promise<void>): Promise<void> {
    return this.tabs.use(signal, async (tab) => {
      if (tab.popup) throw covered();
      await tab.unlessDialog(work(tab.page));
    });
  }
}

/** The keys that a date's field takes depend on the browser's language, so one in ISO form is set whole. */
async function setDate({ page }: Tab, text: string): Promise<boolean> {
  if (!isIsoDate(text)) return false;
  const types = DATE_TYPES.map((type) => `[type=${type}]`);
  for (const frame of page.frames()) {
    const field = frame.locator(`input:focus:is(${types.join()}):not([readonly])`);
    if ((await field.count()) === 0) continue;
    await field.fill(text);
    return true;
  }
  return false;
}

async function close(tab: Tab, answer: () => Promise<unknown>): Promise<void> {
  tab.popup = undefined;
  await tab.unlessDialog(answer());
}
