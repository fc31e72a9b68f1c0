import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseDump, screenOfDump } from '../../electron/devices/android/hierarchy/dump-parser';
import { corpus, lacks } from '../../testing/requirements';
import { node, screenOf } from '../../testing/screens';
import { violationsOn } from './rules';

const titles = (screen, density = 420) => violationsOn(screen, density).map(({ title }) => title);
const icon = (left, top, size, attributes = {}) =>
  node('ImageButton', [left, top, left + size, top + size], { clickable: true, ...attributes });
const list = (...rows) => node('ScrollView', [0, 300, 1080, 2000], { scrollable: true }, ...rows);

it('finds each kind of fault, and judges no size without a density', () => {
  const screen = screenOf(
    icon(40, 100, 126, { 'resource-id': 'com.example:id/share' }),
    icon(400, 100, 84, { 'content-desc': 'Close' }),
    icon(40, 500, 126, { 'content-desc': 'Delete' }),
    icon(40, 700, 126, { 'content-desc': 'Delete' }),
  );
  expect(titles(screen)).toEqual([
    'The button #share has no label',
    'The "Close" button is 32 × 32 dp',
    '2 controls are all called "Delete"',
  ]);
  expect(violationsOn(screen, undefined).map(({ rule }) => rule)).toEqual(['no-label', 'duplicate-label']);
});

it('raises no alarm for what is cut, labelled by a child, inside a large control, web content or the system', () => {
  const text = (top, words) => node('TextView', [50, top + 10, 400, top + 30], { text: words });
  const row = (top, bottom, ...inner) =>
    node('LinearLayout', [0, top, 1080, bottom], { clickable: true }, ...inner);
  const toggle = node('Switch', [900, 420, 1000, 480], { clickable: true, checkable: true });
  const screen = screenOf(
    list(row(300, 320), row(400, 560, text(400, 'Wi-Fi'), toggle), row(1950, 2000, text(1950, 'Last'))),
    node('WebView', [0, 2000, 1080, 2300], {}, icon(100, 2100, 30)),
    icon(700, 20, 40, { package: 'android' }),
    icon(500, 20, 40, { package: 'com.android.systemui' }),
    icon(500, 2320, 40, { package: 'com.google.android.inputmethod.latin' }),
  );
  expect(titles(screen)).toEqual([]);
});

it('knows a control without an id again in other rows and after a scroll', () => {
  const row = (top) =>
    node('LinearLayout', [0, top, 1080, top + 200], {}, icon(600, top, 126), icon(800, top, 126));
  const faults = (...tops) => violationsOn(screenOf(list(...tops.map(row))), 420);
  expect(faults(400, 600, 800).map(({ bounds }) => bounds.length)).toEqual([3, 3]);
  expect(faults(517).map(({ key }) => key)).toEqual(faults(400, 600).map(({ key }) => key));
});

it.skipIf(lacks('accessibility rules on real dumps', '../shared'))('judges real screens', () => {
  const real = (name) =>
    titles(screenOfDump(parseDump(readFileSync(path.join(corpus, 'screens', `${name}.xml`)))));
  for (const name of [
    'welcome-with-status-bar',
    'mediaphone-icon-buttons',
    'compose-triage-form',
    'flutter-ide-drawer',
  ])
    expect(real(name), name).toEqual([]);
  expect(real('appium-web-login-bad-utf8')).toEqual(['The "Back" button is 24 × 24 dp']);
  expect(real('dnshero-input')).toEqual(['The checkbox #text_input_end_icon has no label']);
});

it('speaks of a web page in the terms of the web', () => {
  const screen = {
    ...screenOf(node('ImageButton', [100, 300, 120, 320], { clickable: true })),
    url: 'http://a/',
  };
  const said = violationsOn(screen, 160)
    .map(({ title, advice }) => `${title} ${advice}`)
    .join();
  expect(said).toMatch(/aria-label.*20 × 20 px/);
  expect(said).not.toMatch(/\bdp\b|contentDescription/);
});
