import { createCanvas, loadImage } from '@napi-rs/canvas';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { centreOf } from '#shared/geometry';
import { CONTACTS, flowRig, SHOP } from '../../../testing/flows';
import { failWith } from '../../../testing/scripted-model';
import { writeFiles } from '../../../testing/write-files';

const says = (answer, reason = 'I see it.') => ({ sawScreenshot: true, reason, ...answer });
const HOLDS = says({ verdict: 'holds' }, 'There is a form.');
const FAILS = says({ verdict: 'fails' }, 'There is no cart.');

it("fails on a model's no unless the step is optional, and never passes on a doubtful answer", async () => {
  const cases = [
    ['assertWithAI: A cart', FAILS, 'failed', 'A model judged "A cart" to be false: There is no cart.'],
    ['assertWithAI: {assertion: A cart, optional: true}', FAILS, 'passed', 'Every step ran, with 1 warning.'],
    [
      'assertNoDefectsWithAI',
      says({ defects: ['A cut title', 'Overlap'] }),
      'failed',
      '2 defects: A cut title; Overlap',
    ],
    ['extractTextWithAI: The total', says({ text: '' }), 'failed', 'A model found no text for "The total"'],
    [
      'assertWithAI: {assertion: Fast, optional: true}',
      says({ verdict: 'unclear' }),
      'error',
      'could not judge',
    ],
    ['assertWithAI: A form', { ...HOLDS, sawScreenshot: false }, 'error', 'saw no screenshot'],
    ['assertNoDefectsWithAI', says({}), 'error', 'no usable answer'],
    [
      'assertNoDefectsWithAI: {optional: true}',
      failWith(400, 'This model does not support image input'),
      'error',
      'image',
    ],
  ];
  let reply;
  const { play } = await flowRig({
    replies: [(...args) => (typeof reply === 'function' ? reply(...args) : reply)],
  });
  for (const [step, answer, outcome, reason] of cases) {
    reply = answer;
    expect(await play(SHOP, `- ${step}`), step).toMatchObject({
      outcome,
      reason: expect.stringContaining(reason),
    });
  }
});

it('is an error without a model or with vision off, even if it is optional', async () => {
  const step = '- assertWithAI: {assertion: A form, optional: true}';
  const none = await flowRig();
  expect(await none.play(SHOP, step)).toMatchObject({ outcome: 'error', problem: { code: 'NO_MODEL' } });
  const off = await flowRig({ replies: [HOLDS], settings: { vision: 'off' } });
  expect(await off.play(SHOP, step)).toMatchObject({
    outcome: 'error',
    problem: { code: 'MODEL_NO_VISION' },
  });
  expect(off.model.requests).toEqual([]);
});

it('keeps an extracted text for later steps as plain text, and unsets it when none is found', async () => {
  const texts = ['Welcome.*', '${1 + 1}', ''];
  const { play } = await flowRig({ replies: texts.map((text) => says({ text })) });
  const { outcome, reason } = await play(
    SHOP,
    `
- extractTextWithAI: The title
- assertVisible: \${aiOutput}
- extractTextWithAI: {query: The sum, outputVariable: sum}
- assertTrue: \${sum.length == 8}
- extractTextWithAI: {query: The sum, outputVariable: sum, optional: true}
- assertTrue: \${sum === undefined}`,
  );
  expect([outcome, reason]).toEqual(['passed', 'Every step ran and 3 checks passed, with 1 warning.']);
});

it('sends no secret, in the question or in the screenshot', async () => {
  const { play, model, services, hand } = await flowRig({
    replies: [HOLDS],
    env: { TAPWARDEN_SECRET_WORD: 'Bookshop' },
  });
  await services.secrets.load();
  await play(CONTACTS, '- assertWithAI: Bookshop is listed');
  const [{ body, prompt, image }] = model.requests;
  expect(JSON.stringify(body)).not.toContain('Bookshop');
  expect(prompt).toContain('${secret.WORD} is listed');

  const screen = await (await hand()).look();
  const { x, y } = centreOf(screen.nodes.find(({ text }) => text === '${secret.WORD}').bounds);
  const context = createCanvas(screen.width, screen.height).getContext('2d');
  context.drawImage(await loadImage(image), 0, 0, screen.width, screen.height);
  expect(Math.abs(context.getImageData(x, y, 1, 1).data[0] - 0x44)).toBeLessThan(8);
});

it("every report marks a model's judgement and gives its reason", async () => {
  const { cli, home, device } = await flowRig({ replies: [HOLDS, says({ defects: [] }, 'It is tidy.')] });
  device.open(SHOP);
  writeFiles(home, { 'a.yaml': `appId: ${SHOP}\n---\n- assertWithAI: A form\n- assertNoDefectsWithAI\n` });
  const { code, stdout } = await cli('test', 'a.yaml', '--junit', 'r.xml', '--report', 'suite.html');
  expect(code).toBe(0);
  const [{ id, reason }] = (await cli('runs', 'list', '--json')).json();
  expect(reason).toBe("Every step ran and 2 checks passed (2 by a model's judgement).");
  await cli('runs', 'export', id, '--format', 'html', '--out', 'run.html');
  const files = ['r.xml', 'suite.html', 'run.html'].map((name) =>
    readFileSync(path.join(home, name), 'utf8'),
  );
  for (const report of [stdout, ...files])
    expect(report).toMatch(
      /A model judged \S+ form\S+ to be true: There is a form\.[^]*no defects: It is tidy\./,
    );
  expect(files[0]).toContain('name="judged_by_model" value="true"');
});
