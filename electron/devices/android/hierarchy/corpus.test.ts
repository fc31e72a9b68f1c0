import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { encloses, holds } from '#shared/geometry';
import { findCurrent } from '#shared/screen/current';
import { screenText } from '#shared/screen/text';
import { touchPoint } from '#shared/screen/touch-point';
import { lossesIn } from '../../../../testing/losses';
import { corpus, lacks } from '../../../../testing/requirements';
import { parseDump, screenOfDump } from './dump-parser';
import { parseFocus, parseKeyboardWindow, parseStatusBar } from './window-parser';

const skipped = lacks('dumps from real devices', '../shared');
const read = (...file) => readFileSync(path.join(corpus, ...file));
const dumps = skipped
  ? []
  : readdirSync(path.join(corpus, 'screens')).filter((name) => name.endsWith('.xml'));

describe.skipIf(skipped)('output of real devices', () => {
  it.each(dumps)('%s loses no label and no control', (name) => {
    const expected = JSON.parse(String(read('screens', 'expected.json'))).files[name];
    const screen = screenOfDump(parseDump(read('screens', name)));
    const text = screenText(screen);
    expect([screen.nodes.length, screen.rotation, 0, 0, screen.width, screen.height]).toEqual([
      expected.nodeCount,
      expected.rotation,
      ...expected.screen,
    ]);

    expect(lossesIn(String(read('screens', name)), text, screen).lost).toEqual([]);

    for (const wanted of expected.elements) {
      const labels = [wanted.text, wanted.desc].filter((label) => label.trim() !== '');
      const holders = screen.elements.filter(
        ({ label, bounds }) =>
          encloses(bounds, wanted.bounds) && labels.every((part) => label.includes(part)),
      );
      expect(holders, JSON.stringify(wanted)).not.toEqual([]);
      if (!wanted.interactive) continue;

      const { checkable, checked, enabled, focused, selected, password, scrollable, editText } = wanted.flags;
      const flags = {
        on: checkable && checked,
        off: checkable && !checked,
        disabled: !enabled,
        focused,
        selected,
        password,
      };
      const state = Object.keys(flags).filter((flag) => flags[flag]);
      const control = {
        bounds: wanted.bounds,
        id: wanted.id,
        state,
        scrollable,
        ...(editText && { role: 'field' }),
      };
      expect(holders).toContainEqual(expect.objectContaining(control));
    }

    expect(screen.elements.length).toBeLessThanOrEqual(expected.elements.length);
    const again = screenOfDump(parseDump(read('screens', name)));
    screen.elements.forEach((element, position) => {
      expect(element.index).toBe(position + 1);
      expect(holds(element.bounds, touchPoint(element, screen))).toBe(true);
      expect(findCurrent(element, screen, again)?.index).toBe(element.index);
    });
  });

  it('would notice a lost label and a lost control', () => {
    const dump = read('screens', 'mediaphone-delete-dialog.xml');
    const screen = screenOfDump(parseDump(dump));
    const withoutLastButton = screenText(screen).replace(/\n.*$/, '');
    expect(lossesIn(String(dump), withoutLastButton, screen).lost).toEqual([
      expect.stringMatching(/^label/),
      expect.stringMatching(/^control/),
    ]);
  });

  it('finds the status bar from Android 8 to 16', () => {
    const bar = (level) => parseStatusBar(String(read('dumpsys', `window-api${level}-settings.txt`)));
    for (const level of [26, 29, 30, 34]) expect(bar(level)).toEqual([0, 0, 1080, 63]);
    expect(bar(36)).toEqual([0, 0, 2076, 136]);
  });

  it('finds the focused window on Android 8', () => {
    expect(parseFocus(String(read('dumpsys', 'window-api26-settings.txt'))).app).toBe('com.android.settings');
  });

  it.each([30, 34, 36])(
    'sees that the keyboard is hidden on API %i, though its window has a region',
    (level) => {
      expect(parseKeyboardWindow(String(read('dumpsys', `window-api${level}-settings.txt`))).visible).toBe(
        false,
      );
    },
  );
});
