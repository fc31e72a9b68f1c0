import { createCanvas, loadImage } from '@napi-rs/canvas';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { APIError } from 'openai';
import { describe, expect, it } from 'vitest';
import { stepsOf } from '#shared/runs/fold';
import { startCli } from '../../../../testing/processes';
import { rig } from '../../../../testing/rig';
import { dumpOf, label } from '../../../../testing/screens';
import { chunk, failWith } from '../../../../testing/scripted-model';
import { retryDelay } from '../../../models/chat-errors';

const done = { action: 'done' };
const tap = (text) => ({ action: 'tap', text });
const note = (n) => ({ action: 'remember', text: `fact ${n}` });
const usage = { prompt_tokens: 2000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 1000 } };
const prices = { scripted: { input: 2, cachedInput: 1, output: 10 } };
const notesOf = ({ run }) => run.timeline.flatMap(({ note }) => (note?.about === 'model' ? note.text : []));
const short = { TAPWARDEN_PROMPT: 'short' };
/** Objects to requests for which `when` holds, and otherwise says done. */
const objecting =
  (when, ...failure) =>
  (prompt, response, request) =>
    when(request.body, request) ? failWith(...failure)(prompt, response) : done;

describe('faults that users of other tools reported', () => {
  it('18, Open-AutoGLM#414: tags are stripped, and a reply that cannot be read is never done', async () => {
    const replies = [
      `<think>Or {"action": "done"}</think><answer>${JSON.stringify(tap('Settings'))}</answer>`,
      '<answer>finish(message="All done")</answer>',
    ];
    const { run, device } = await rig({ replies });
    expect([(await run('Go')).outcome, device.page().app]).toEqual(['error', 'com.android.settings']);
  });

  it('19, midscene#2831: broken JSON in a fence is asked for again, three times and no more', async () => {
    const broken = '```json\n["action": "tap", "index": 4}\n```';
    const { run, model } = await rig({
      replies: [broken, broken, broken, '```json\n{"action": "done"}\n```', broken],
    });
    expect([(await run('Go')).outcome, model.requests.length]).toEqual(['unverified', 4]);
    expect([(await run('Go')).problem.code, model.requests.length]).toEqual(['MODEL_BAD_REPLY', 8]);
  });

  it('20, midscene#1060: a rejected max_tokens is renamed once, for the whole run', async () => {
    const issue =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    const { run, model } = await rig({ replies: [failWith(400, issue), note(1), done] });
    await run('Go');
    expect(
      model.requests.map(({ body }) =>
        Object.keys(body)
          .filter((name) => name.startsWith('max_'))
          .join(),
      ),
    ).toEqual(['max_tokens', 'max_completion_tokens', 'max_completion_tokens']);
  });

  it.each([
    [undefined],
    [{ prompt_tokens: 0, completion_tokens: 0 }],
    [{ prompt_tokens: null, total: 'n/a' }],
  ])('21, mobilerun#195: the usage %j is unknown, never zero', async (given) => {
    const { json, stderr } = await (
      await rig({ replies: [done], usage: given, settings: { prices } })
    ).cli('run', 'Go', '--json');
    expect([json().spend, stderr]).toEqual([
      { tokens: null, cost: null },
      expect.stringContaining('tokens unknown · cost unknown'),
    ]);
  });

  it("22, mobilerun#128: Ollama's prompt is kept within its context, and lack of memory is named and not retried", async () => {
    const { env, device, model } = await rig({
      replies: [failWith(500, 'model requires more system memory (12.4 GiB) than is available (7.1 GiB)')],
    });
    device.answer(
      /^uiautomator/,
      dumpOf(...Array.from({ length: 230 }, (_, row) => label(`Row ${row} ${'word '.repeat(12)}`, row * 10))),
    );
    const { json } = await startCli(['run', 'Go', '--vision', 'off', '--json'], {
      ...env,
      LLM_PROVIDER: 'ollama',
      OLLAMA_BASE_URL: model.baseUrl,
      OLLAMA_MODEL: 'scripted',
    }).ended;
    expect(json().error).toMatchObject({
      code: 'MODEL_OUT_OF_MEMORY',
      next: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
    const [{ body, prompt }, ...more] = model.requests;
    expect([more, prompt]).toEqual([[], expect.stringContaining('[cut: ')]);
    expect(
      body.messages.map(({ content }) => content).join('').length / 3 + body.max_tokens,
    ).toBeLessThanOrEqual(4096);
  });

  it('23, Open-AutoGLM#61: type, tap, type, tap gets hints, and ends long before the step limit', async () => {
    let turn = 0;
    const { run, device, model } = await rig({
      replies: [() => (turn++ % 2 ? tap('Search contacts') : { action: 'type', id: 'search', text: 'qq' })],
    });
    device.open('com.android.contacts');
    expect(await run('Search', { maxSteps: 100 })).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('keep repeating'),
      steps: 8,
    });
    expect(model.requests.at(-1).prompt).toMatch(/WARNING: The same steps keep repeating/);
  });
});

describe('requests', () => {
  it('ask for structured output that is not strict, and start the same on every turn', async () => {
    const { run, model } = await rig({
      replies: [
        { ...tap('Settings'), plan: ['Find Display', 'Turn it on'] },
        tap('Display'),
        tap('Dark theme'),
        done,
      ],
      env: short,
    });
    await run('Darken');
    const { type, json_schema } = model.requests[0].body.response_format;
    expect([type, json_schema.strict, json_schema.schema.type]).toEqual(['json_schema', false, 'object']);
    expect(
      new Set(
        model.requests.map(({ body, prompt }) => body.messages[0].content + prompt.split('Steps so far')[0]),
      ).size,
    ).toBe(1);
    expect(model.requests[3].prompt).toMatch(
      /date.*\d\d:\d\d:\d\d UTC[^]*3\. Tap.*: Now the "Dark theme" switch is on\.[^]*Your plan:\n- Find Display/,
    );
  });

  it.each([
    [
      'a schema',
      (body) => body.response_format?.type === 'json_schema',
      'This model does not support response format `json_schema`',
      2,
    ],
    ['any format', (body) => body.response_format, "'response_format' is not supported", 3],
    ['usage', (body) => body.stream_options, 'Unknown parameter: stream_options', 2],
    [
      'a temperature',
      (body) => 'temperature' in body,
      "Unsupported value: 'temperature' does not support 0",
      2,
    ],
    ['extras, without saying which', (body) => body.stream_options, 'Bad request', 2],
  ])('do without %s if the server objects', async (_, when, issue, requests) => {
    const { run, model } = await rig({ replies: [objecting(when, 400, issue)], env: short });
    expect([(await run('Go')).outcome, model.requests.length]).toEqual(['unverified', requests]);
  });

  it('are not streamed to a server that will not stream', async () => {
    const whole = (_, response) =>
      void response.end(JSON.stringify({ choices: [{ message: { content: '{"action":"done"}' } }], usage }));
    const { run } = await rig({
      replies: [failWith(400, 'Your organization must be verified to stream this model'), whole],
    });
    expect((await run('Go', { expect: ['Settings'] })).run.spend.tokens).toBe(2100);
  });

  it('get shorter when the context is full', async () => {
    const { run, device } = await rig({
      replies: [
        objecting((_, { prompt }) => prompt.length > 6000, 400, 'request exceeds the available context size'),
      ],
    });
    device.answer(
      /^uiautomator/,
      dumpOf(...Array.from({ length: 200 }, (_, row) => label(`Row ${row} ${'word '.repeat(12)}`, row * 10))),
    );
    const ended = await run('Go', { vision: 'off' });
    expect([ended.outcome, notesOf(ended)[0]]).toEqual([
      'unverified',
      expect.stringContaining('shorter prompts'),
    ]);
  });

  it('are retried after a 429, a 503 and a broken stream, but not for ever', async () => {
    const cut = (_, response) => void response.write(chunk('{'), () => response.destroy());
    const { run, model } = await rig({
      replies: [failWith(429, 'Slow down'), failWith(503, 'Busy'), cut, done, failWith(429, 'Slow down')],
    });
    expect((await run('Go')).outcome).toBe('unverified');
    expect([(await run('Go')).problem.code, model.requests.length]).toEqual(['MODEL_REFUSED', 8]);
  });

  it('wait as long as Retry-After says, in seconds or until a date', () => {
    const delay = (after, status = 429) =>
      retryDelay(APIError.generate(status, {}, '', new Headers(after ? { 'retry-after': after } : {})), 2);
    expect([delay('7'), delay('', 503), delay(''), delay('7', 404)]).toEqual([7000, 2000, 40_000, undefined]);
    expect(delay(new Date(Date.now() + 3_600_000).toUTCString()) / 60_000).toBeCloseTo(60, 0);
  });
});

describe('money', () => {
  it('is counted per step and per run, from the prices or from the server', async () => {
    const { run } = await (
      await rig({ replies: ['oops', note(1), done], usage, settings: { prices } })
    ).run('Go');
    expect([...stepsOf(run), run].map(({ spend }) => [spend.tokens, +spend.cost.toFixed(6)])).toEqual([
      [4200, 0.008],
      [2100, 0.004],
      // The review of "done" belongs to no step.
      [8400, 0.016],
    ]);
    expect(
      (await (await rig({ replies: [done], usage: { ...usage, cost: 0.5 } })).run('Go')).run.spend.cost,
    ).toBe(1);
    expect((await (await rig({ replies: [done], usage })).run('Go')).run.spend).toEqual({
      tokens: 4200,
      cost: null,
    });
  });

  it.each([
    [{ maxCost: 0.02 }, usage, 'cost cap of $0.0200'],
    [{ maxCost: 0.02 }, undefined, 'cost cap'],
    [{ maxTokens: 9800 }, usage, 'cap of 9800 tokens'],
  ])('stays under the cap %j, whether or not the server counts', async (cap, counted, reason) => {
    let facts = 0;
    const { run, model } = await rig({
      replies: [() => note(facts++)],
      usage: counted,
      env: short,
      settings: { prices },
    });
    expect(await run('Go', cap)).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining(reason),
    });
    expect(model.requests.length).toBeLessThanOrEqual(4);
    expect(model.requests.at(-1).body.max_tokens).toBeLessThan(1000);
  });

  it('cannot be capped at an unknown price, so nothing runs', async () => {
    const { cli, model } = await rig({ replies: [done] });
    expect([await cli('run', 'Go', '--max-cost', '1'), model.requests]).toMatchObject([
      { code: 2, stderr: expect.stringContaining('price of scripted is unknown') },
      [],
    ]);
  });
});

describe('vision', () => {
  const images = ({ requests }) => requests.map(({ image }) => image !== undefined);

  it.each([
    ['off', [false, false]],
    ['fallback', [false, true]],
    ['always', [true, true]],
  ])('%s sends pictures of a full tree and an empty one: %j', async (vision, sent) => {
    const { run, model } = await rig({ replies: [tap('Dice'), done] });
    await run('Go', { vision });
    expect(images(model)).toEqual(sent);
  });

  it('falls back to a picture when stuck', async () => {
    const { run, model } = await rig({ replies: [tap('Moon'), tap('Moon'), tap('Moon'), done] });
    await run('Go');
    expect(images(model)).toEqual([false, false, false, true]);
  });

  it("sends a small JPEG with marks, and maps its points back to the device's", async () => {
    const { run, model, device } = await rig({
      replies: [tap('Dice'), { action: 'tap', x: 230, y: 414 }, done],
    });
    await run('Roll', { vision: 'always' });
    const [type, base64] = model.requests[0].image.split(',');
    const image = await loadImage(Buffer.from(base64, 'base64'));
    expect([type, image.width, image.height]).toEqual(['data:image/jpeg;base64', 461, 1024]);
    const context = createCanvas(461, 1024).getContext('2d');
    context.drawImage(image, 0, 0);
    const [red, green] = context.getImageData(52, 798, 1, 1).data;
    expect(red - green).toBeGreaterThan(100);
    expect([device.touches[1], device.phone.state.appData['com.example.dice'].rolls]).toEqual([
      { x: 539, y: 970 },
      1,
    ]);
    expect(model.requests[2].prompt).toMatch(/"x":230,"y":414[^]*\(461x1024\)/);
  });

  it.each([
    [500, 'image input is not supported - hint: you may need to provide the mmproj'],
    [404, 'No endpoints found that support image input'],
    [400, 'messages[1].content must be a string'],
  ])('degrades to text once, with a notice, after %i %s', async (status, issue) => {
    const { run, model } = await rig({
      replies: [failWith(status, issue), { action: 'tap', x: 540, y: 2000 }, done],
    });
    const ended = await run('Go', { vision: 'always' });
    expect([images(model), notesOf(ended)]).toEqual([
      [true, false, false],
      [expect.stringContaining('only text')],
    ]);
    expect(stepsOf(ended.run)[0].result.path).toEqual([{ x: 540, y: 2000 }]);
  });
});

describe('the model assists', () => {
  it('launch by a description, among the apps that there are, but never for a missing package', async () => {
    const { cli, device, model } = await rig({
      replies: [{ package: 'com.evernote' }, { package: 'com.example.notes' }, { package: 'none' }],
    });
    expect((await cli('launch', 'the app for jotting things down')).stdout).toContain(
      'com.example.notes is in front',
    );
    expect([(await cli('launch', 'a weather app')).code, (await cli('launch', 'com.missing')).code]).toEqual([
      1, 1,
    ]);
    expect([device.page().app, model.requests.length]).toEqual(['com.example.notes', 3]);
  });

  it('edit_text, whose result is what the person is asked about', async () => {
    const { run, device, model } = await rig({
      replies: [{ action: 'edit_text', instruction: 'shout it' }, { text: 'ZOO' }, done],
    });
    await device.shell(
      'am start -n com.android.contacts/.activities.PeopleActivity; input tap 500 400; input text zoo',
    );
    const asked = [];
    await run('Shout', { ask: 'every', decide: async ({ words }) => ({ approved: asked.push(words) > 0 }) });
    expect([asked, device.page().fields.search]).toEqual([
      ['Set the "Search contacts" field to "ZOO"'],
      'ZOO',
    ]);
    expect(JSON.parse(model.requests[1].prompt)).toEqual({ instruction: 'shout it', text: 'zoo' });
    expect(await (await rig()).cli('edit-text', 'shout')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('NO_MODEL'),
    });
  });
});

describe('setting up', () => {
  it('lists the models and tests the connection', async () => {
    const { cli } = await rig({ replies: [{ ok: true }, failWith(401, 'No')] });
    expect((await cli('model', 'list')).stdout).toBe('other\nscripted\n');
    expect([(await cli('model', 'test')).code, (await cli('model', 'test')).code]).toEqual([0, 3]);
  });

  it("reads DroidClaw's .env as people save it, and passes over another project's", async () => {
    const { env, home, model } = await rig({ replies: [note(1)] });
    const bare = { ...env, OPENAI_BASE_URL: undefined, OPENAI_MODEL: undefined, OPENAI_API_KEY: undefined };
    const runWith = (text, extra = {}) => (
      writeFileSync(path.join(home, '.env'), text),
      startCli(['run', 'go home', '--json'], { ...bare, ...extra }).ended
    );
    const file = `\ufeffLLM_PROVIDER=ollama # or groq\r\nexport OLLAMA_BASE_URL="${model.baseUrl}"\r\nOLLAMA_MODEL=m\r\nGROQ_API_KEY=\r\nMAX_STEPS = 2   # steps\r\nSTEP_DELAY=2\r\n`;
    expect((await runWith(file)).json().reason).toContain('limit of 2 steps');
    expect((await runWith(file.replace('= 2', '=two'))).json().error.message).toContain('MAX_STEPS');
    expect((await runWith(`OPENAI_BASE_URL=${model.baseUrl}\n`)).stderr).toContain('Literal planner');
    expect(
      (await runWith(`LLM_PROVIDER=openai\nOPENAI_BASE_URL=${model.baseUrl}\n`, { OPENAI_API_KEY: 'mine' }))
        .code,
    ).toBe(2);
    expect(model.requests).toHaveLength(2);
  });
});
