import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { damaged, forAll } from '../../../../testing/fuzz';
import { helperWindow, helperXml } from '../../../../testing/helper-screens';
import { readRecording, RECORDED_APPS } from '../../../../testing/recorded-app';
import { corpus, lacks } from '../../../../testing/requirements';
import { button, dumpOf, node } from '../../../../testing/screens';
import { parseDump, screenOfDump } from '../hierarchy/dump-parser';
import { readWindows } from '../hierarchy/helper-windows';
import { HelperError, parseInstrumentation, parseSessionReply } from './protocol';

const windowsOf = (...windows) => readWindows({ headers: {}, body: Buffer.from(helperXml(...windows)) });

function instrumentation(...chunks) {
  const records = chunks.map(
    ([index, text]) =>
      `INSTRUMENTATION_STATUS: chunkCount=2\nINSTRUMENTATION_STATUS: chunkIndex=${index}\nINSTRUMENTATION_STATUS: payloadBase64=${btoa(text)}\nINSTRUMENTATION_STATUS_CODE: 1\n`,
  );
  return `${records.join('')}INSTRUMENTATION_RESULT: ok=true\nINSTRUMENTATION_CODE: 0\n`;
}

it('joins chunks in their order, whatever the line ends, and refuses a reply that lacks one', () => {
  expect(
    String(parseInstrumentation(instrumentation([1, 'b'], [0, 'a']).replaceAll('\n', '\r\n')).body),
  ).toBe('ab');
  expect(() => parseInstrumentation(instrumentation([0, 'a']))).toThrow('missing');
});

it("refuses a session's reply that is cut short or answers another request", () => {
  const reply = 'requestId=1\nok=true\nbyteLength=3\n\nabc';
  expect(String(parseSessionReply(Buffer.from(reply), '1').body)).toBe('abc');
  expect(() => parseSessionReply(Buffer.from(reply.slice(0, -1)), '1')).toThrow('missing');
  expect(() => parseSessionReply(Buffer.from(reply), '2')).toThrow('did not answer');
});

it('reads a damaged reply, or calls it a failure of the helper', () =>
  forAll(
    damaged(instrumentation([0, helperXml(helperWindow(dumpOf(button('OK', 0))))], [1, ''])),
    async (text) => {
      const result = await (async () => readWindows(parseInstrumentation(text)))().catch((error) => error);
      expect(result instanceof HelperError || Array.isArray(result.nodes)).toBe(true);
    },
  ));

it('leaves out the bars, the keyboard, the page behind a dialog and what is not visible', async () => {
  const system = { package: 'com.android.systemui', text: '12:00' };
  const hidden = helperWindow(node('View', [0, 0, 9, 9], {}, button('Hidden', 0))).replace(
    'user="true"',
    'user="false"',
  );
  const { nodes, keyboard, statusBar } = await windowsOf(
    helperWindow(node('View', [0, 0, 1080, 80], system), { type: 3, layer: 4, focused: false }),
    helperWindow(node('View', [0, 2300, 1080, 2400], system), { type: 3, layer: 3, focused: false }),
    helperWindow(node('View', [0, 1500, 1080, 2400], { text: 'q' }), { type: 2, layer: 2, focused: false }),
    helperWindow(node('View', [90, 900, 990, 1400], {}, button('OK', 1000), 'HIDDEN'), { layer: 1 }).replace(
      'HIDDEN',
      hidden,
    ),
    helperWindow(dumpOf(button('Behind', 0)), { focused: false }),
  );
  expect([nodes.map(({ text }) => text), keyboard, statusBar]).toEqual([
    ['', 'OK'],
    [[0, 1500, 1080, 2400]],
    [0, 0, 1080, 80],
  ]);
});

describe.skipIf(lacks("real screens in the helper's XML", '../shared'))("in the helper's XML", () => {
  async function expectSameElements(name, xml) {
    const dump = parseDump(Buffer.from(xml));
    if (dump.nodes.filter(({ parent }) => parent === null).length !== 1 || !xml.includes('<node')) return 0;
    const { nodes } = await windowsOf(helperWindow(xml));
    expect(screenOfDump({ ...dump, nodes }).elements, name).toEqual(screenOfDump(dump).elements);
    return 1;
  }

  it('the screens of real apps give the elements that their dumps give', async () => {
    const folder = path.join(corpus, 'screens');
    const screens = [
      ...readdirSync(folder)
        .filter((file) => /^(?!appium).*\.xml$/.test(file))
        .map((file) => [file, readFileSync(path.join(folder, file), 'utf8')]),
      ...RECORDED_APPS.flatMap((app) =>
        Object.entries(readRecording(app).screens).map(([id, { xml }]) => [`${app} ${id}`, xml]),
      ),
    ];
    let compared = 0;
    for (const [name, xml] of screens) compared += await expectSameElements(name, xml);
    expect(compared).toBeGreaterThan(300);
  });
});
