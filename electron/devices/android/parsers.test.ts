import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { screenSchema } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { anr, fatalSignal, javaCrash, tombstone } from '../../../testing/crash-logs';
import { anyText, damaged, forAll, stretched, unlessHung, unlessRefused } from '../../../testing/fuzz';
import { asDump, asPortalState } from '../../../testing/large-trees';
import { button, dumpOf, label } from '../../../testing/screens';
import { parseDump, screenOfDump } from './hierarchy/dump-parser';
import { readDump, readPortalTree } from './hierarchy/parse-tree';
import * as windowParser from './hierarchy/window-parser';
import { CrashReports } from './log/crash-reports';
import { parseLine } from './log/lines';
import { appOpenedBy, Processes } from './log/processes';
import { PortalError, unwrap } from './portal/envelope';

const pixel = fc.integer({ min: -500, max: 3000 });
const bounds = fc.tuple(pixel, pixel, pixel, pixel);
const { view } = fc.letrec((tie) => ({
  view: fc.record({
    kind: fc.constantFrom('View', 'Button', 'EditText'),
    bounds,
    text: anyText,
    description: anyText,
    id: fc.constantFrom('', 'a:id/b'),
    flags: fc.subarray(['clickable', 'checkable', 'checked', 'scrollable', 'password']),
    children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('view'), { maxLength: 3 })),
  }),
}));
const flattened = (tree) => [tree, ...tree.children.flatMap(flattened)];
const leaf = {
  kind: 'Button',
  bounds: [0, 0, 90, 90],
  text: 'A&B',
  description: '',
  id: '',
  flags: [],
  children: [],
};
const state = asPortalState({ ...leaf, children: [leaf] });
const envelopes = (payload) =>
  [{ result: payload }, { result: JSON.stringify(payload) }].map((rest) =>
    JSON.stringify({ status: 'success', ...rest }),
  );

/** Whatever is accepted must be a screen that can be shown, stored and opened again. */
function expectUsable(dump) {
  const screen = screenOfDump(dump);
  expect(screenSchema.safeParse(JSON.parse(JSON.stringify(screen))).error).toBeUndefined();
  expect(screenText(screen)).toMatch(/^App: /);
}

describe('trees', () => {
  const dumps = [
    dumpOf(button('A & B', 0), label('C', 200)),
    '<hierarchy rotation="1" width="9" height="8"><a.B text="&#65;" drawing-order="2" bounds="[0,0][9,8]"/></hierarchy>',
  ];

  it('any tree is read back from a dump, and the same from each release of the Portal', () =>
    forAll(
      view,
      async (tree) => {
        const { nodes } = await readDump(Buffer.from(asDump(tree)));
        const views = flattened(tree);
        expect(
          nodes.map(({ text, description, bounds, parent }) => [text, description, bounds, parent]),
        ).toEqual(
          views.map((each, position) => [
            each.text,
            each.description,
            each.bounds,
            position === 0 ? null : views.findIndex(({ children }) => children.includes(each)),
          ]),
        );
        for (const reply of envelopes(asPortalState(tree)))
          expect(await readPortalTree(reply)).toEqual(nodes);
      },
      50,
    ));

  it('a character or an entity that lies across two slices of a dump stays whole', () =>
    forAll(
      fc.nat(12),
      (shift) => {
        const text = ' '.repeat(shift) + '😀&é'.repeat(4000);
        expect(parseDump(Buffer.from(dumpOf(label(text, 0)))).nodes[1].text === text).toBe(true);
      },
      13,
    ));

  it('a damaged or stretched dump gives a usable screen or a refusal', async () => {
    const check = async (text) => {
      const dump = await unlessRefused(() => parseDump(Buffer.from(text)));
      if (dump) unlessHung(() => expectUsable(dump));
    };
    await forAll(damaged(...dumps), check, 400);
    await forAll(stretched(200_000, ...dumps), ({ text }) => check(text), 20);
  });

  it("a Portal's damaged reply gives a usable screen or a refusal", () =>
    forAll(fc.oneof(damaged(...envelopes(state)), fc.json()), async (reply) => {
      const nodes = await unlessRefused(() => readPortalTree(reply), PortalError);
      if (nodes) expectUsable({ nodes, rotation: 0, width: 100, height: 100 });
    }));

  it('any list comes out of the envelope of each release', () =>
    forAll(
      fc.array(anyText),
      (list) => envelopes(list).forEach((reply) => expect(unwrap(reply, z.array(z.string()))).toEqual(list)),
      30,
    ));
});

describe("the window manager's output", () => {
  const dumpsys = (title = 'a.b/a.b.Main', frame = [0, 0, 1080, 63]) => `
  Window #0 Window{1a u0 StatusBar}:
    mFrame=[${frame.slice(0, 2)}][${frame.slice(2)}]
  Window #1 Window{2b u0 InputMethod}:
    isVisible=true touchable region=SkRegion((${frame}))

  Window #2 Window{3c u0 ${title}}:
    fl=LAYOUT SECURE
    isVisible=true
  mCurrentFocus=Window{3c u0 ${title}}
  type=ime frame=[${frame.slice(0, 2)}][${frame.slice(2)}] visible=true
  mRotation=1
  KeyguardServiceDelegate
    showing=true
    secure=false
DisplayViewport{valid=true, displayId=0, uniqueId='local:46'}
Physical size: 1080x2400
`;
  const everythingIn = (text) =>
    Object.fromEntries(
      Object.entries(windowParser).flatMap(([name, parse]) =>
        name.startsWith('parse')
          ? [[name, parse(windowParser.mainWindowsIn(windowParser.mainDisplayIn(text)))]]
          : [],
      ),
    );

  it('gives back any title and frame', () =>
    forAll(
      fc.tuple(fc.stringMatching(/^[\w .:$-]{1,20}$/), fc.nat(99), fc.nat(99), fc.constantFrom('\n', '\r\n')),
      ([name, left, top, lineEnd]) => {
        const [title, frame] = [`a.b/${name}`, [left, top, left + 5, top + 5]];
        expect(everythingIn(dumpsys(title, frame).replaceAll('\n', lineEnd))).toEqual({
          parseFocus: { window: `${title} 3c`, app: 'a.b' },
          parseKeyboardWindow: { visible: true, region: [frame] },
          parseKeyboardInset: [frame],
          parseStatusBar: frame,
          parseSize: [1080, 2400],
          parseRotation: 1,
          parseSecureWindows: [`${title} 3c`],
          parseLock: { showing: true, secure: false },
          parseMainDisplay: '46',
          parsePopUps: [],
          parseToastWindows: [],
        });
      },
      40,
    ));

  it('gives only numbers that can be stored, however damaged or stretched', async () => {
    const check = (text) =>
      expect(JSON.stringify(unlessHung(() => everythingIn(text)))).not.toMatch(/[[,:]null/);
    await forAll(damaged(dumpsys(), 'Override size: 10x20', 'mCurrentRotation=ROTATION_90'), check, 400);
    await forAll(stretched(300_000, dumpsys()), ({ text }) => check(text), 30);
    check('\n'.repeat(1_000_000));
  });
});

describe('logcat', () => {
  const printed = ([level, tag, texts, pid]) =>
    texts.map(
      (text) => `02-09 09:28:48.486 ${String(pid).padStart(5)} ${pid} ${level} ${tag.padEnd(8)}: ${text}`,
    );
  const starts = ['Start proc 7:a.b/u0a1 for activity', 'START u0 {act=MAIN cmp=a.b/.Main} from uid 0'];
  const logs = [javaCrash('a.b', 7), fatalSignal('a.b', 7), tombstone('a.b', 7), anr('a.b', 7)].map(
    (report) => [['I', 'ActivityManager', starts, 1], report].flatMap(printed).join('\n'),
  );

  it('gives back any line', () =>
    forAll(
      fc.record({
        level: fc.constantFrom(...'VDIWEF'),
        tag: fc.stringMatching(/^[\w./-]{0,20}$/),
        text: fc.string({ unit: 'binary' }),
        pid: fc.nat(999_999),
      }),
      ({ level, tag, text, pid }) =>
        expect(parseLine(printed([level, tag, [text], pid])[0])).toMatchObject({ level, tag, text, pid }),
    ));

  it('a damaged or stretched log gives crashes that can be stored, or none', async () => {
    function check(log) {
      const [reports, processes] = [new CrashReports(() => true), new Processes()];
      const lines = log.split('\n').flatMap((line) => parseLine(line) ?? []);
      for (const line of lines) reports.add(line, processes.follow(line) ?? appOpenedBy(line));
      for (const { pid } of [...lines, ...reports.take()]) expect(Number.isSafeInteger(pid)).toBe(true);
    }
    await forAll(damaged(...logs), check, 200);
    await forAll(stretched(16_000, ...logs), ({ text }) => unlessHung(() => check(text)), 20);
  });
});
