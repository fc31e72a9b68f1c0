import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { TapwardenError } from '#shared/errors';
import { centreOf, holds } from '#shared/geometry';
import { isControl, screenSchema } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { touchPoint } from '#shared/screen/touch-point';
import { matchesOf } from '#shared/selectors/match';
import { damaged, forAll } from '../../../../testing/fuzz';
import { corpus, lacks } from '../../../../testing/requirements';
import { rig } from '../../../../testing/rig';
import { crashOfReport } from '../ios/crash-report';
import { screenOfApple } from './apple-screen';
import { allIn, boundsOf, parseXml } from './xml';

const fileOf = (name) => path.join(corpus, 'webdriver', `ios-${name}.xml`);
const screenOf = (name, context?) => screenOfApple(parseXml(readFileSync(fileOf(name), 'utf8')), context);
const linesOf = (screen) =>
  screenText(screen)
    .split('\n')
    .slice(1)
    .map((line) => line.replace(/^ *\[\d+] /, ''));
const app = (inside, size = 'width="390" height="844"') =>
  `<XCUIElementTypeApplication name="App" x="0" y="0" ${size}>${inside.replace(/<(\/?)/g, '<$1XCUIElementType')}</XCUIElementTypeApplication>`;

describe.skipIf(lacks('real page sources of iOS', '../shared'))('a real page source', () => {
  it('keeps every visible control, with its role, its label and its state', () => {
    const roles = {
      Button: 'button',
      Link: 'button',
      Cell: 'button',
      Switch: 'switch',
      TextField: 'field',
      SecureTextField: 'field',
    };
    const files = readdirSync(path.join(corpus, 'webdriver')).filter((name) => name.endsWith('.xml'));
    let checked = 0;
    for (const file of files) {
      const root = parseXml(readFileSync(path.join(corpus, 'webdriver', file), 'utf8'));
      const screen = screenSchema.parse(screenOfApple(root));
      const all = allIn(root);
      const parts = new Set(
        all.filter(({ tag }) => /Link$|Keyboard$/.test(tag)).flatMap((each) => allIn(each).slice(1)),
      );
      for (const element of all) {
        const [type, { visible, label = '', enabled, value, traits = '' }] = [
          element.tag.slice(15),
          element.attributes,
        ];
        const isRowOfSwitch = type === 'Cell' && element.children.some(({ tag }) => tag.endsWith('Switch'));
        if (
          !roles[type] ||
          visible !== 'true' ||
          parts.has(element) ||
          isRowOfSwitch ||
          traits.includes('KeyboardKey')
        )
          continue;
        const found = screen.elements.findLast(
          (each) =>
            each.role === roles[type] &&
            holds(boundsOf(element), centreOf(each.bounds)) &&
            (label === '' || each.texts.some((text) => label.startsWith(text))),
        );
        expect(found, `${file}: ${type} ${label}`).toBeDefined();
        expect(holds(boundsOf(element), touchPoint(found, screen))).toBe(true);
        expect(found.state.includes('disabled')).toBe(enabled === 'false');
        expect(found.state.includes('on')).toBe(type === 'Switch' && value === '1');
        expect(found.state.includes('password')).toBe(type === 'SecureTextField');
        checked++;
      }
    }
    expect({ files: files.length, checked }).toEqual({ files: 8, checked: 89 });
  });

  it('shows an alert without what is behind it, and without scroll bars', () => {
    expect(linesOf(screenOf('react-native-alert'))).toEqual([
      '"Delete draft?"',
      '"This cannot be undone."',
      'button "Cancel"',
      'button "Delete"',
    ]);
    expect(linesOf(screenOf('calendar-japanese')).join()).not.toMatch(/スクロールバー|11:00/);
  });

  it('tells a placeholder from a value, and leaves out the keys', () => {
    const screen = screenOf('react-native-form-keyboard', { scale: 3, focus: [17, 503, 385, 547] });
    expect(linesOf(screen).slice(-3)).toEqual([
      'field "save username · any username" empty',
      'field "save password · any password" empty focused password',
      'button "Sign In"',
    ]);
    expect(screen).toMatchObject({
      app: 'dev.mobium.mobiumapp',
      width: 1206,
      keyboard: [[0, 1749, 1206, 2622]],
    });
    expect(matchesOf({ id: 'saveSubmitBtn', width: 370 }, screen)).toHaveLength(1);
    expect(matchesOf({ text: 'Pinned to the bottom' }, screen)).toEqual([]);
  });

  it("aims at a row's switch, names a link once, and keeps taps clear of the bars", () => {
    const [settings, web, tabs] = ['settings-switches', 'webview-links', 'swiftui-tab-bar'].map((name) =>
      screenOf(name),
    );
    expect(matchesOf({ text: 'Predictive' }, settings)[0].className).toBe('Switch');
    // Its name is its label, and not an identifier.
    expect(matchesOf({ id: 'General' }, settings)).toEqual([]);
    expect(linesOf(web).filter((line) => line.includes('Hank'))).toEqual(['button "Hank Crawford"']);
    expect(web.elements.find(({ label }) => label.startsWith('List of')).bounds[3]).toBe(788);
    expect(linesOf(tabs).slice(-3)).toEqual([
      'button "Shop" selected',
      'button "Cart, 0 items"',
      'button "Orders"',
    ]);
  });

  it('is read by snapshot --from', async () => {
    const { stdout } = await (await rig()).cli('snapshot', '--from', fileOf('settings-root'));
    expect(stdout).toMatch(/^App: Settings \(390x844\)[^]*button "Accessibility"\n/);
  });
});

it("taps only the switch of SwiftUI's toggle, and does not prove an absence with a tree that was cut", () => {
  const source = app(
    '<Switch label="Alerts" value="1" x="0" y="100" width="390" height="44"><Switch value="1" x="320" y="106" width="50" height="30"/></Switch>',
  );
  expect(screenOfApple(parseXml(source)).elements.filter(isControl)).toMatchObject([
    { label: 'Alerts', state: ['on'], bounds: [320, 106, 370, 136] },
  ]);
  expect([3, 4].map((maxDepth) => screenOfApple(parseXml(source), { maxDepth }).truncated)).toEqual([
    true,
    undefined,
  ]);
});

it('gives a screen or a clear error for a damaged source', async () => {
  const source = app(
    '<Table x="0" y="0" width="390" height="800"><Cell label="A" x="0" y="9" width="390" height="44"><SecureTextField value="••" x="1" y="9" width="90" height="40"/></Cell></Table>',
  );
  await forAll(damaged(source), (text) => {
    try {
      screenSchema.parse(screenOfApple(parseXml(text)));
    } catch (error) {
      expect(TapwardenError.from(error).code).toBe('INVALID_DUMP');
    }
  });
  expect(() => parseXml('<a>'.repeat(2000))).toThrow('nested more than 1000 deep');
  expect(() => parseXml(source.slice(0, -40))).toThrow('incomplete');
});

it('reads a crash report in the older text form, and no other kind of report', () => {
  const report = `Identifier:  com.example.shop\nException Type:  EXC_CRASH (SIGABRT)\n\nThread 0 Crashed:\n0   libsystem_kernel.dylib  0x00000001d1e0 __pthread_kill + 8\n1   Shop   \t0x0000000100a4 0x100000000 + 164\n`;
  expect(crashOfReport(report)).toMatchObject({
    app: 'com.example.shop',
    headline: 'EXC_CRASH (SIGABRT)',
    stack: expect.stringMatching(/^\tat Shop \+ 164\n/),
  });
  expect(crashOfReport('{"bug_type":"298"}\n{"largestProcess":"Shop"}')).toBeUndefined();
  expect(crashOfReport(`${report}Exception Note:  NON-FATAL CONDITION`)).toBeUndefined();
});
