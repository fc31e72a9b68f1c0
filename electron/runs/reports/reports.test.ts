import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { readFileSync } from 'node:fs';
import { parse } from 'parse5';
import { expect, it } from 'vitest';
import { flowRig, SHOP } from '../../../testing/flows';
import { button, node, screenOf } from '../../../testing/screens';
import { beginRun, emptyCore, exported, plainPng } from '../../../testing/written-run';
import { markdownOfRun } from '../../services/exports';
import { annotate } from '../store/annotations';

const github = new MarkdownIt({ html: true, linkify: true });
const nodesOf = (parent) => (parent.childNodes ?? []).flatMap((child) => [child, ...nodesOf(child)]);
const textOf = (parent) =>
  nodesOf(parent)
    .map(({ value = '' }) => value)
    .join('');
const elementsOf = (html: string, tag?: string) =>
  nodesOf(parse(html)).filter(({ tagName }) => (tag ? tagName === tag : tagName));
const htmlOf = async (services, id) => readFileSync((await exported(services, id, 'html')).file, 'utf8');
const markdownOf = async (services, id) => (await markdownOfRun(services, id)).text;
const crash = (headline: string, stack = headline) => ({
  type: 'crashed',
  step: 1,
  crash: { kind: 'java', app: 'shop', headline, stack },
});

it('keeps hostile text as text in HTML and Markdown', async () => {
  const pieces = [
    ...[
      '<script>alert(1)</script>',
      '<img src=x onerror=y>',
      '</style>',
      '</title>',
      '</pre>',
      '<!--',
      '"',
      "'",
      '&lt;',
    ],
    ...[
      '`',
      '```',
      '~~~',
      '~~a~~',
      '*a*',
      '__a__',
      '[a](b)',
      '![a](b)',
      '[^1]',
      '[x] ',
      '# ',
      '1. ',
      '- ',
      '> ',
      '---',
      '===',
    ],
    ...[
      '| a | b |\n|-|-|',
      '@someone',
      '#12',
      'https://example.test',
      'www.example.test',
      ':tada:',
      '$a$',
      '\\',
      '(',
      ':',
    ],
    ...['\n', '\n\n', '\r', '    ', ' ', '\t', '\0', '\x1b[2J', '\u202e', 'é😀'],
  ];
  const services = emptyCore();
  async function render(text: string) {
    const frame = { screen: screenOf(button('Save', 300)), image: plainPng() };
    const device = { id: 'phone', name: text, simulated: true };
    const run = await beginRun(services, { goal: text, device, checks: [{ text, is: 'visible' }] }, frame);
    await run.step({
      proposed: { words: text, think: text },
      finished: { message: text },
      log: [{ tag: text, text }],
    });
    await run.writer.record(crash(text));
    await run.writer.record({ type: 'noted', about: 'hint', text });
    const id = await run.end('failed', text);
    await annotate(run.writer.folder, { title: text.slice(0, 200), notes: { 1: text } });
    return { html: await htmlOf(services, id), markdown: github.render(await markdownOf(services, id)) };
  }
  const shapeOf = (html: string, free = []) =>
    elementsOf(html)
      .filter(({ tagName }) => !free.includes(tagName))
      .map(({ tagName, attrs }) =>
        [tagName, ...(free.includes('code') ? [] : attrs.map(({ name }) => name))].join(),
      );
  const seen = (text: string) => text.replace(/[\0\x1b]/g, '\ufffd').replace(/[\s\u202e]/g, ''); // eslint-disable-line no-control-regex
  const harmless = await render('harmless');

  const hostile = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((parts) => `${parts.join('')}z`);
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const { html, markdown } = await render(text);
      expect(shapeOf(html)).toEqual(shapeOf(harmless.html));
      expect(shapeOf(markdown, ['p', 'code'])).toEqual(shapeOf(harmless.markdown, ['p', 'code']));
      for (const page of [html, markdown])
        for (const tag of ['h1', 'blockquote', 'pre'])
          expect(seen(textOf(elementsOf(page, tag)[0]))).toBe(seen(text));
      const prose = nodesOf(parse(markdown)).filter(
        ({ value, parentNode }) => value && parentNode.tagName !== 'code',
      );
      expect(prose.map(({ value }) => value).join(' ')).not.toMatch(/[@$]|#\d|:\/\/|www\.|:tada:/);
    }),
    { seed: 6, numRuns: 60, examples: pieces.map((piece) => [`${piece}z`]) },
  );
});

it('tells the steps in plain words, and holds each screenshot once', async () => {
  const services = emptyCore();
  const screen = screenOf(
    button('Save', 300),
    node('ImageButton', [900, 100, 1000, 200], { clickable: true }),
  );
  const indexOf = (label) => screen.elements.find((element) => element.label === label).index;
  const run = await beginRun(services, {}, { screen, image: plainPng() });
  const steps = [
    [{ words: 'Tap 100,350 on "Save"', target: { bounds: [60, 310, 140, 390] } }],
    [{ words: `Tap button ${indexOf('')}`, target: { index: indexOf(''), bounds: [900, 100, 1000, 200] } }],
    [
      {
        words: 'Type "1,2 on button 2" into "Save"',
        target: { index: indexOf('Save'), bounds: [40, 300, 500, 400] },
      },
    ],
    [{ words: 'Tap "Gone"' }, { ok: false, code: 'TARGET_NOT_FOUND' }],
    [{ words: 'Remember "x"', action: { action: 'remember' } }],
    [
      {
        words: 'Swipe from 400,350 to 50,350',
        action: { action: 'swipe', x1: 400, y1: 350, x2: 50, y2: 350 },
      },
      {
        path: [
          { x: 400, y: 350 },
          { x: 50, y: 350 },
        ],
      },
    ],
  ];
  for (const [proposed, finished] of steps) await run.step({ proposed, finished });
  await annotate(run.writer.folder, { notes: { 4: 'It was there yesterday' } });

  const markdown = await markdownOf(services, run.id);
  expect(markdown.match(/^\d\. .*/gm)).toEqual([
    '1. Begin with com.example in front',
    '2. Tap "Save"',
    '3. Tap the unlabelled button at the top right of the screen',
    '4. Type "1,2 on button 2" into "Save"',
    '5. Swipe left from "Save"',
  ]);
  expect(markdown).toMatch(/Still running[^]*Phone \(simulated\)[^]*Tap "Gone"\n\n> It was there yesterday/);
  expect(markdown).not.toContain('Reproduction rate');
  const html = await htmlOf(services, await run.end());
  expect(html.match(/base64,/g)).toHaveLength(1);
  expect(elementsOf(html, 'svg').length).toBeGreaterThan(12);
  expect(html).toMatch(/class="swipe" d="M400,350 L50,350[^]*No label/);

  const nullRunLog = await beginRun(services, { recording: 'none' }, null);
  await nullRunLog.step();
  expect(await htmlOf(services, await nullRunLog.end())).toContain('This run saved no screenshots.');
});

it('counts the repeats that failed in the same way', async () => {
  const services = emptyCore();
  let series;
  const ids = [];
  for (const ending of [
    'Null at 0x1f2e3d4c',
    'Null at 0x99aa00bb',
    'Out of memory',
    'passed',
    'error',
    'stopped',
  ]) {
    const run = await beginRun(services, { series }, null);
    const isCrash = /^[A-Z]/.test(ending);
    await run.step();
    if (isCrash) await run.writer.record(crash(ending));
    ids.push(await run.end(isCrash ? 'failed' : ending));
    series ??= run.id;
  }
  await (await beginRun(services, {}, null)).end('failed');
  const rate = '2 of 4 runs (50%) failed in this way. 1 failed in another way. Not counted: 2 runs';
  expect(await markdownOf(services, ids[0])).toContain(rate);
  expect(await htmlOf(services, ids[1])).toContain(rate);
  expect(await markdownOf(services, ids[3])).toContain('3 of 4 runs (75%) failed.');
});

it('reports a flow that failed on a phone', async () => {
  const { services, play, home } = await flowRig();
  const { id } = await play(SHOP, '- tapOn: Email\n- inputText: nobody\n- assertVisible: Welcome', {
    timeoutMs: 100,
  });
  const markdown = await markdownOf(services, id);
  expect(markdown).toMatch(
    /2\. Tap the "Email" field\n3\. Type "nobody" into the "Email" field\n\n## Expected\n\n"Welcome" is visible\.\n\n## Actual\n\nflow.yaml:5: /,
  );
  expect(markdown).not.toContain(home);
});
