import { describe, expect, it, vi } from 'vitest';
import { parseAction } from '#shared/actions/parse';
import { screenText } from '#shared/screen/text';
import { button, label, node, screenOf } from '../../testing/screens';
import { screenOfApple } from '../devices/webdriver/source/apple-screen';
import { screenOfPlain } from '../devices/webdriver/source/plain-screen';
import { parseXml } from '../devices/webdriver/source/xml';
import { Policy } from '../session/policy/policy';
import { formatAction } from '../session/step-text';
import { execute } from './executors';
import { prepare } from './prepare';
import { scrolledIn } from './scrolled-in';
import { refreshTarget, resolveTarget } from './target';

const apple = (inside) =>
  screenOfApple(
    parseXml(
      `<XCUIElementTypeApplication x="0" y="0" width="400" height="800">${inside}</XCUIElementTypeApplication>`,
    ),
  );

describe('scrolling', () => {
  const ROWS = ['Milk', 'In stock', 'Bread', 'In stock', 'In stock', 'Eggs', 'In stock', 'Milk', 'In stock'];
  const from = (first, rows) =>
    screenOf(
      label('Stock', 0),
      node(
        'ListView',
        [0, 100, 1080, 600],
        { scrollable: true },
        ...rows.slice(first, first + 5).map((text, at) => label(text, 100 + at * 100)),
      ),
    );

  it.each([1, 2, 3, 4])('by %i rows brings in those rows, also if their texts repeat', (moved) => {
    const added = scrolledIn(from(0, ROWS), from(moved, ROWS), moved * 100 + 30);
    expect(added.map((each) => each.label)).toEqual(ROWS.slice(5, 5 + moved));
  });
});

it("a digit is a key code on Android alone, and the step's words say which key it is", async () => {
  const screen = screenOf();
  const wordsOn = async (platform, key) => {
    const device = { platform, capabilities: [] };
    const { action } = await prepare(parseAction({ action: 'press', key }), screen, { device });
    const pressKeys = vi.fn();
    await execute(action, { device: { input: { pressKeys } } });
    return [formatAction(action, {}, screen), ...pressKeys.mock.calls[0][0]];
  };
  expect(await wordsOn('android', 4)).toEqual(["Press the back (Android's code 4) key", 'BACK']);
  expect(await wordsOn('android', 'digit_4')).toEqual(['Press the 4 key', '4']);
  expect(await wordsOn('android', '0')).toEqual(['Press the 0 key', '0']);
  expect(await wordsOn('ios', 4)).toEqual(['Press the 4 key', '4']);
  expect(await wordsOn('web', '66')).toEqual(['Press the 66 key', 'ENTER']);
});

describe('the policy', () => {
  const screen = screenOf(button('Photo', 0), button('Album', 200), button('Trash', 400));
  function ruleFor(input, rules = [], on = screen) {
    const action = parseAction(input);
    return new Policy({ rules, builtInRules: {} }).judge(action, resolveTarget(action, on), on, 'planner');
  }

  it('judges both ends of a drag, every file, and an icon by its name', () => {
    const withIcon = screenOf(button('', 0));
    withIcon.elements[0].icon = 'trash-can';
    expect(
      [
        ruleFor({ action: 'drag_and_drop', text: 'Photo', to_text: 'Album' }),
        ruleFor({ action: 'drag_and_drop', text: 'Photo', to_text: 'Trash' }),
        ruleFor({ action: 'drag_and_drop', text: 'Trash', to_x: 900, to_y: 900 }),
        ruleFor({ action: 'hover', text: 'Trash' }),
        ruleFor({ action: 'upload', text: 'Photo', local: 'a' }),
        ruleFor({ action: 'download', text: 'Photo' }),
        ruleFor({ action: 'tap', index: 1 }, [], withIcon),
      ].map(({ rule }) => rule),
    ).toEqual([undefined, 'Deleting', 'Deleting', undefined, 'File transfer', 'File transfer', 'Deleting']);
  });

  it.each([
    ['push', { action: 'upload', local: 'a' }],
    ['pull', { action: 'download' }],
    ['drag', { action: 'drag_and_drop', to_index: 2 }],
  ])('applies a rule on %s to the action with the same effect', (denied, action) => {
    expect(ruleFor({ ...action, index: 1 }, [{ effect: 'deny', action: denied }]).effect).toBe('deny');
  });

  it('does not let a drag end on another element than the one that was approved', () => {
    const action = parseAction({ action: 'drag_and_drop', index: 1, to_index: 2 });
    const refresh = (now) => refreshTarget(action, resolveTarget(action, screen), screen, now);
    const moved = screenOf(button('Photo', 0), button('Trash', 200), button('Album', 400));
    expect(refresh(moved).destination.element.label).toBe('Album');
    expect(() => refresh(screenOf(button('Photo', 0), button('Trash', 200)))).toThrow(
      '"Album" is not the same',
    );
  });
});

it('an element is dropped on the centre of another, also if it covers that centre itself', async () => {
  const screen = screenOf(
    label('Tray', 0),
    node('Button', [250, 0, 330, 60], { text: 'Chip', clickable: true }),
  );
  const action = parseAction({ action: 'drag_and_drop', text: 'Chip', to_text: 'Tray' });
  const scene = { screen, target: resolveTarget(action, screen) };
  const device = { input: { drag: vi.fn() }, reach: async () => ({ x: 50, y: 5 }) };
  const { path } = await execute(action, { ...scene, device, uncover: async () => scene });
  expect(path).toEqual([290, 270].map((x) => ({ x, y: 30 })));
});

it("a phone's slider is set to a percentage: by a tap, or by its thumb if it reports where that is", async () => {
  async function set(screen, value) {
    const action = parseAction({ action: 'set_slider', index: 1, value });
    const [scene, input] = [
      { screen, target: resolveTarget(action, screen) },
      { tap: vi.fn(), drag: vi.fn() },
    ];
    await execute(action, { ...scene, device: { input }, uncover: async () => scene });
    return [input.tap.mock.calls[0]?.[0], input.drag.mock.calls[0]?.slice(0, 2)];
  }
  const android = screenOf(node('SeekBar', [0, 0, 1040, 40]));
  const ios = apple('<XCUIElementTypeSlider value="10%" x="0" y="0" width="220" height="20"/>');
  expect(await set(android, '25%')).toEqual([{ x: 270, y: 20 }, undefined]);
  expect(await set(ios, '100%')).toEqual([undefined, [30, 210].map((x) => ({ x, y: 10 }))]);
  await expect(set(android, 7)).rejects.toThrow('does not report the range');
  await expect(set(screenOf(button('Save', 0)), '5%')).rejects.toThrow('not reported as a slider');
});

it('a Mac and Windows report what is expanded or read-only, and a value keeps its spaces', () => {
  const place = 'x="0" y="0" width="50" height="20"';
  expect(screenText(apple(`<XCUIElementTypeDisclosureTriangle label="Docs" value="0" ${place}/>`))).toContain(
    'button "Docs" collapsed',
  );
  const windows = parseXml(
    `<Window ${place}><TreeItem Name="Docs" ExpandCollapseState="Expanded" ${place}/><Edit Name="Path" IsReadOnly="True" Value.Value=" a&#10;b&#8232;" ${place}/></Window>`,
  );
  expect(screenText(screenOfPlain(windows, 'app', { width: 99, height: 99 }))).toContain(
    '[1] button "Docs" expanded\n[2] field "Path" = " a\\nb\\u2028" read-only',
  );
});
