import type { Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import { centreOf, heightOf, holds, type Point, widthOf } from '#shared/geometry';
import { isControl, type Screen } from '#shared/screen/model';
import { statusBarOf } from '#shared/screen/android';
import { down, move, pause, up } from '../w3c-actions';
import { lacks } from '../appium-apps';
import { activeField, rectOf } from '../elements';
import { TouchInput } from '../touch-input';

const BUTTONS: Partial<Record<Key, string>> = {
  HOME: 'home',
  VOLUME_UP: 'volumeUp',
  VOLUME_DOWN: 'volumeDown',
};
/** What XCTest types for a key. */
const CHARACTERS: Partial<Record<Key, string>> = {
  ENTER: '\n',
  BACKSPACE: '\b',
  SPACE: ' ',
  COMMA: ',',
  PERIOD: '.',
};

/** An iPhone has no hardware keys for text, so keys are typed into the field that has the focus. */
export class IosInput extends TouchInput {
  override async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    const [first = ''] = keys;
    const button = BUTTONS[first];
    if (button !== undefined && keys.every((key) => key === first))
      for (const name of keys.map(() => button))
        await this.session.extension('mobile: pressButton', { name }, signal);
    else if (keys.join() === 'END') await this.moveToEnd(signal);
    else if (keys.join() === 'RECENTS') await this.fromEdge('bottom', signal);
    else await this.typeKeys(keys.map(characterOf).join(''), signal);
  }

  override pressChord(): Promise<void> {
    return lacks('press several keys together on an iPhone');
  }

  override async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    await this.session.input(`${await activeField(this.session, signal)}/value`, { text }, signal);
  }

  async clearField(signal: AbortSignal): Promise<void> {
    await this.session.input(`${await activeField(this.session, signal)}/clear`, {}, signal);
  }

  /** The driver's own command presses the Done key, which may send the form. A tap beside the fields is what people do. */
  async hideKeyboard(screen: Screen, signal: AbortSignal): Promise<void> {
    const point = doneButtonOn(screen) ?? freePointOn(screen);
    if (point) await this.tap(point, signal);
  }

  /** From the bottom it opens the app switcher, and from the top the notifications. */
  async fromEdge(edge: 'top' | 'bottom', signal: AbortSignal): Promise<void> {
    const [window, scale] = [await rectOf(this.session, 'window', signal), await this.scaleOf(signal)];
    const [x, height] = [(widthOf(window) * scale) / 3, heightOf(window) * scale];
    const from = { x, y: edge === 'top' ? 0 : height - 1 };
    await this.touch([[move(from), down(), move({ x, y: height * 0.6 }, 500), pause(500), up()]], signal);
  }

  /** A tap leaves the cursor where it landed, and no key moves it. So the text is typed again. */
  private async moveToEnd(signal: AbortSignal): Promise<void> {
    const { session } = this;
    const field = await activeField(session, signal);
    const [type, value] = [
      await session.get(`${field}/name`, signal),
      await session.get(`${field}/attribute/value`, signal),
    ];
    const placeholder = await session.get(`${field}/attribute/placeholderValue`, signal).catch(() => value);
    if (type === 'XCUIElementTypeSecureTextField' || typeof value !== 'string' || value === placeholder)
      return;
    await session.input(`${field}/clear`, {}, signal);
    await session.input(`${field}/value`, { text: value }, signal);
  }
}

function characterOf(key: Key): string {
  const character =
    CHARACTERS[key] ?? (typeof key === 'string' && /^[A-Z\d]$/.test(key) ? key.toLowerCase() : undefined);
  if (character !== undefined) return character;
  throw newError.NOT_SUPPORTED(
    `An iPhone has no ${String(key).toLowerCase()} key.`,
    key === 'BACK' ? "Tap the navigation bar's own button." : 'Use enter, delete, home, or a volume key.',
  );
}

/** The button of the toolbar that lies on a keyboard. */
function doneButtonOn({ nodes, keyboard: [keys] }: Screen): Point | undefined {
  const button = nodes.find(({ text, flags, parent, bounds }) => {
    const isOnKeyboard = keys !== undefined && Math.abs(bounds[3] - keys[1]) < heightOf(bounds) * 2;
    return (
      text === 'Done' &&
      flags.includes('clickable') &&
      nodes[parent ?? -1]?.className === 'Toolbar' &&
      isOnKeyboard
    );
  });
  return button && centreOf(button.bounds);
}

/** A point with no control and nothing named near it, as close above the keyboard as there is one. */
function freePointOn(screen: Screen): Point | undefined {
  const { width, height, nodes, elements } = screen;
  const taken = [
    ...elements.filter(isControl),
    // A view with an id may take taps, although it does not say so.
    ...nodes.filter(({ id, className }) => (id !== '' && className === 'Other') || className === 'Image'),
  ].filter(({ bounds }) => heightOf(bounds) < height / 2);
  const margin = width / 50;
  const isFree = ({ x, y }: Point): boolean =>
    !taken.some(({ bounds: [left, top, right, bottom] }) =>
      holds([left - margin, top - margin, right + margin, bottom + margin], { x, y }),
    );
  // The suggestions lie above the keys, and are not in the source.
  for (let y = (screen.keyboard[0]?.[1] ?? height) - height / 12; y > statusBarOf(screen)[3]; y -= margin)
    for (const x of [width / 2, width / 4, (width * 3) / 4]) if (isFree({ x, y })) return { x, y };
  return undefined;
}
