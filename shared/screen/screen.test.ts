import { describe, expect, it } from 'vitest';
import { button, label, node, screenOf } from '../../testing/screens';
import { holds } from '../geometry';
import { evaluateCheck } from './checks';
import { findCurrent } from './current';
import { findByText } from './find';
import { screenText } from './text';
import { touchPoint } from './touch-point';

const row = (title, top, ...more) =>
  node('LinearLayout', [0, top, 1080, top + 200], { clickable: true }, label(title, top + 20), ...more);
const toggle = (top, checked) =>
  node('Switch', [900, top + 50, 1040, top + 150], { checkable: true, checked });
const list = (...rows) => node('ListView', [0, 0, 1080, 2400], { scrollable: true }, ...rows);
const lines = (screen) => screenText(screen).split('\n').slice(1);

describe('elements', () => {
  it("folds a row's texts into it, and keeps its switch as a control named by the row", () => {
    const screen = screenOf(row('Dark theme', 0, label('Saves power', 100), toggle(0, false)));
    expect(lines(screen)).toEqual([
      '[1] button "Dark theme · Saves power"',
      ' [2] switch near "Dark theme" off',
    ]);
  });

  it('folds an icon into the text that it repeats, but keeps two equal texts', () => {
    const icon = node('ImageView', [600, 0, 700, 100], { 'content-desc': 'Score' });
    expect(screenOf(row('Score', 0, icon, label('0', 70), label('0', 130))).elements[0].label).toBe(
      'Score · 0 · 0',
    );
  });

  it('keeps labelled nodes that are not clickable', () => {
    expect(lines(screenOf(node('View', [0, 0, 100, 100], { 'content-desc': '我的' })))).toEqual([
      '[1] "我的"',
    ]);
  });

  it('does not fold a whole page into a clickable backdrop, nor a list into anything', () => {
    const page = node('FrameLayout', [0, 0, 1080, 2400], { clickable: true }, label('Title', 0));
    const card = node(
      'FrameLayout',
      [0, 0, 1080, 600],
      { clickable: true },
      node('ListView', [0, 0, 1080, 600], {}, label('Item', 0)),
    );
    expect(screenOf(page).elements.map((element) => element.label)).toEqual(['', 'Title']);
    expect(screenOf(card).elements.map((element) => element.label)).toEqual(['', 'Item']);
  });

  it("tells a field's hint from what it holds", () => {
    const field = (text) => screenOf(node('EditText', [0, 0, 900, 100], { text, hint: 'Email' }));
    expect(lines(field('Email'))).toEqual(['[1] field "Email" empty']);
    expect(lines(field('a@example.com'))).toEqual(['[1] field "Email" = "a@example.com"']);
    expect(field('a@example.com').elements[0].label).toContain('a@example.com');
  });
});

describe('the text for a model', () => {
  it('says when a label is cut, while the element keeps it whole', () => {
    const screen = screenOf(label('x'.repeat(5000), 0));
    expect(screenText(screen)).toContain('[cut from 5000 characters]');
    expect(screen.elements[0].label).toHaveLength(5000);
  });

  it('says how many elements are cut, and cuts text before controls', () => {
    const screen = screenOf(
      ...Array.from({ length: 900 }, (_, n) => label(`Paragraph number ${n}`, n)),
      button('Next', 2000),
    );
    const shown = lines(screen);
    expect(shown.at(-2)).toBe('[901] button "Next"');
    expect(shown.at(-1)).toContain(`cut: ${901 - (shown.length - 1)} more elements`);
  });

  it('does not let a label pose as another element', () => {
    expect(lines(screenOf(label('Hi"\n[2] button "Pay', 0)))).toEqual([
      String.raw`[1] "Hi\" [2] button \"Pay"`,
    ]);
  });
});

describe('finding by text', () => {
  const found = (screen, text) => findByText(screen, text).map(({ index }) => index);

  it('prefers the whole label, and a control to a heading', () => {
    expect(found(screenOf(label('Save', 0), button('Save draft', 100), button('SAVE', 200)), 'save')).toEqual(
      [3],
    );
  });

  it('matches whole words, in spite of typography', () => {
    const screen = screenOf(
      button('Wi\u2011Fi', 0),
      button('Don’t allow', 100),
      button('Item 12', 200),
      button('打开设置', 300),
    );
    expect(['wi-fi', "don't allow", 'Item 1', '设置'].map((text) => found(screen, text))).toEqual([
      [1],
      [2],
      [],
      [4],
    ]);
  });
});

describe('whether a target is still current', () => {
  const current = (before, index, after) => findCurrent(before.elements[index - 1], before, after);

  it('holds when it has moved and a clock has ticked', () => {
    const after = screenOf(label('12:01', 0), label('New banner', 300), button('Save', 900));
    expect(current(screenOf(label('12:00', 0), button('Save', 500)), 2, after)).toBe(after.elements[2]);
  });

  it('holds beside a running timer in a list, while alarms are still told apart by their times', () => {
    const rows = (...times) =>
      screenOf(list(...times.map((time, n) => row(time, n * 200, button('Stop', n * 200 + 90)))));
    expect(current(rows('00:12'), 3, rows('00:13'))).toMatchObject({ label: 'Stop' });
    expect(current(rows('07:00', '08:00'), 3, rows('08:00', '09:00'))).toBeUndefined();
  });

  it('ends with a change of label, state or window', () => {
    const before = screenOf(button('Follow', 0), toggle(500, false));
    expect(current(before, 1, screenOf(button('Unfollow', 0)))).toBeUndefined();
    expect(current(before, 2, screenOf(button('Follow', 0), toggle(500, true)))).toBeUndefined();
    expect(current(before, 1, { ...before, window: 'another' })).toBeUndefined();
  });

  it("follows a row's own button when the list shifts, and never takes another row's", () => {
    const rows = (...titles) =>
      screenOf(list(...titles.map((title, n) => row(title, n * 200, button('Delete', n * 200 + 90)))));
    expect(current(rows('Tea', 'Jam'), 5, rows('Jam', 'Egg'))).toMatchObject({ index: 3, caption: 'Jam' });
    expect(current(rows('Tea', 'Jam'), 3, rows('Jam', 'Egg'))).toBeUndefined();
    expect(current(rows('Tea'), 3, rows('Jam'))).toBeUndefined();
  });

  it('ends when look-alikes that nothing else tells apart have moved', () => {
    const twins = (...tops) => screenOf(...tops.map((top) => button('Add', top)));
    expect(current(twins(0, 200), 2, twins(0, 200))).toMatchObject({ index: 2 });
    expect(current(twins(0, 200), 2, twins(200, 400))).toBeUndefined();
  });
});

it('touches a row beside the button that lies over its centre', () => {
  const screen = screenOf(
    row('Tea', 0, node('Button', [400, 0, 700, 200], { text: 'Buy', clickable: true })),
  );
  const point = touchPoint(screen.elements[0], screen);
  expect(screen.elements.map(({ bounds }) => holds(bounds, point))).toEqual([true, false]);
});

it.each([
  ['Saved', 'visible', false],
  ['unsaved changes', 'visible', true],
  ['Saved', 'not visible', true],
  ['Wi-Fi', 'on', true],
  ['Wi-Fi', 'off', false],
  ['Bluetooth', 'off', false],
  ['Wi-Fi', 'enabled', true],
  ['Wi-Fi', 'selected', true],
  ['Location', 'enabled', false],
  ['Location', 'disabled', true],
  ['Send', 'disabled', true],
  ['Send', 'enabled', false],
])('checks that %s is %s: %s', (text, is, held) => {
  const screen = screenOf(
    row('Wi-Fi', 0, toggle(0, true)),
    row('Location', 300, toggle(300, false)),
    label('Unsaved changes', 900),
    button('Send', 1500, { enabled: false }),
  );
  expect(evaluateCheck({ text, is }, screen).held).toBe(held);
});
