import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { rig } from '../../testing/rig';
import { calling, failWith, startScriptedModel, streaming } from '../../testing/scripted-model';
import { makeCertificate } from '../../testing/shared-devices/lending';
import { Chat } from './chat';

const done = { action: 'done' };
const tapSettings = { action: 'tap', text: 'Settings' };
const { signal } = new AbortController();
const finishing = (reason, delta = {}) => streaming({ choices: [{ delta, finish_reason: reason }] });
const answering = (status, body) => (_, response) =>
  void response.writeHead(status).end(JSON.stringify(body));

/** One request, with no device. */
function ask(config, request = {}) {
  const chat = new Chat(
    { name: 'm', key: 'secret', ...config },
    { retries: 3, silenceSeconds: 20, streams: true },
  );
  const messages = [{ role: 'user', content: 'Hello' }];
  return chat.complete({ messages, schema: {}, maxTokens: 8000, ...request }, signal, () => undefined);
}

async function serving(...replies) {
  const model = await startScriptedModel(replies);
  onTestFinished(model.close);
  return model;
}

/** The whole product with a preset, whose address is that of the scripted server. */
async function preset(provider, replies, env = {}) {
  const model = await serving(...replies);
  const prefix = provider.toUpperCase();
  const names = { LLM_PROVIDER: provider, [`${prefix}_BASE_URL`]: model.baseUrl, [`${prefix}_MODEL`]: 'm' };
  return { ...(await rig({ env: { ...names, ...env } })), model };
}

describe('tools', () => {
  it('give way to JSON when the server returns a call as text, which is not run', async () => {
    const unparsed = '<tool_call>{"name": "tap", "arguments": {"index": 4}}</tool_call>';
    const { run, model, device } = await rig({ replies: [unparsed, done] });
    expect([(await run('Go')).outcome, device.touches]).toEqual(['unverified', []]);
    expect(model.requests.map(({ body }) => 'tools' in body)).toEqual([true, false]);
  });

  it('declare every argument, in keywords that all providers accept', async () => {
    const { run, model, device } = await rig({ replies: [calling(tapSettings), calling(done)] });
    expect([(await run('Go')).outcome, device.page().app]).toEqual(['unverified', 'com.android.settings']);
    const { tools, response_format } = model.requests[0].body;
    expect(response_format).toBeUndefined();
    expect(tools.find((tool) => tool.function.name === 'type').function.parameters).toMatchObject({
      properties: { index: { type: 'integer' }, text: { type: 'string' }, clear: { type: 'boolean' } },
    });
    expect(JSON.stringify(tools)).not.toMatch(/"(additionalProperties|pattern|anyOf|oneOf|\$ref|\$schema)":/);
  });

  it.each([
    [400, 'registry.ollama.ai/library/gemma3 does not support tools'],
    [404, 'No endpoints found that support tool use.'],
    [500, 'tools param requires --jinja flag'],
  ])('give way to JSON after %i %s, and screenshots stay on', async (status, message) => {
    const { run, model } = await rig({ replies: [failWith(status, message), done] });
    await run('Go', { vision: 'always' });
    const { body, image } = model.requests[1];
    expect([body.tools, body.response_format.type, typeof image]).toEqual([
      undefined,
      'json_schema',
      'string',
    ]);
    expect(body.messages[0].content).toContain('- tap(');
  });
});

describe('Anthropic', () => {
  const events =
    (stop_reason, ...blocks) =>
    (_, response) => {
      const usage = { input_tokens: 50, cache_read_input_tokens: 3000, cache_creation_input_tokens: 400 };
      const all = [
        { type: 'message_start', message: { usage: { ...usage, output_tokens: 1 } } },
        { type: 'ping' },
        ...blocks.flatMap(([content_block, ...deltas], index) => [
          { type: 'content_block_start', index, content_block },
          ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
          { type: 'content_block_stop', index },
        ]),
        ...(stop_reason
          ? [
              { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 70 } },
              { type: 'message_stop' },
            ]
          : []),
      ];
      response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      response.end(all.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
    };
  const use = (name, ...pieces) => [
    { type: 'tool_use', id: 'toolu_1', name, input: {} },
    ...pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  ];
  const thinking = [{ type: 'thinking' }, { type: 'thinking_delta', thinking: '{"action": "home"}' }];

  it('drives a goal with tools, an image, caching and effort', async () => {
    const { run, model, device } = await preset(
      'anthropic',
      [
        events('tool_use', thinking, use('tap', '', '{"text": "Set', 'tings"}')),
        events('tool_use', use('done')),
      ],
      { ANTHROPIC_API_KEY: 'sk-ant', TAPWARDEN_REASONING_EFFORT: 'low' },
    );
    const ended = await run('Go', { vision: 'always', expect: ['Battery'] });
    expect([ended.outcome, device.touches.length, ended.run.spend.tokens]).toEqual(['passed', 1, 2 * 3520]);
    const [first, second] = model.requests;
    expect(first).toMatchObject({
      url: '/v1/messages',
      headers: { authorization: 'Bearer sk-ant' },
      body: {
        system: [{ cache_control: { type: 'ephemeral' } }],
        messages: [{ role: 'user', content: [{ source: { media_type: 'image/jpeg' } }, { type: 'text' }] }],
        thinking: { type: 'adaptive' },
        output_config: { effort: 'low' },
      },
    });
    expect(first.body.tools[0].input_schema.type).toBe('object');
    expect([second.body.tools, second.body.system]).toEqual([first.body.tools, first.body.system]);
  });

  it('is asked again after an overload, an unfinished stream or an objection to thinking', async () => {
    const { baseUrl, requests } = await serving(
      failWith(529, 'Overloaded'),
      failWith(400, 'adaptive thinking is not supported on this model'),
      events(undefined, use('done')),
      events('refusal'),
    );
    expect(await ask({ baseUrl, provider: 'anthropic', effort: 'high' })).toMatchObject({
      refusal: 'no reason given',
    });
    expect(requests.map(({ body }) => 'thinking' in body)).toEqual([true, true, false, false]);
  });
});

describe('Gemini', () => {
  it('counts reasoning only in the total, and does not number its calls', async () => {
    const call = (name) => ({
      choices: [{ delta: { tool_calls: [{ function: { name, arguments: '{}' } }] } }],
    });
    const usage = { prompt_tokens: 2000, completion_tokens: 30, total_tokens: 4530 };
    const { baseUrl } = await serving(streaming(call('back'), call('home'), { usage }));
    expect(await ask({ baseUrl, provider: 'gemini' })).toMatchObject({
      usage: { input: 2000, output: 2530 },
      calls: [{ name: 'back' }, { name: 'home' }],
    });
  });

  it('keeps the screenshot when it objects to the schema', async () => {
    const objection = [
      { error: { code: 400, message: 'Unknown name "additionalProperties" at response_schema' } },
    ];
    const { baseUrl, requests } = await serving(answering(400, objection), done);
    await ask({ baseUrl, provider: 'gemini' }, { image: Uint8Array.of(1) });
    expect([requests[1].body.response_format, requests[1].image]).toEqual([
      { type: 'json_object' },
      requests[0].image,
    ]);
  });
});

it.each([
  ['Gemini', [{ error: { code: 404, message: 'It is retired', status: 'NOT_FOUND' } }]],
  [
    'OpenRouter',
    {
      error: {
        message: 'Provider returned error',
        metadata: { raw: '{"error":{"message":"It is retired"}}' },
      },
    },
  ],
  ['vLLM', { object: 'error', message: 'It is retired' }],
  ['Ollama', { error: 'It is retired' }],
])("the server's own message is shown for %s", async (_, body) => {
  await expect(ask(await serving(answering(404, body)))).rejects.toThrow(/It is retired\)/);
});

it("Groq's limit per minute shortens the reply by the excess, and is never a full context", async () => {
  const over = (requested) =>
    failWith(
      413,
      `Request too large for model on tokens per minute (TPM): Limit 6000, Requested ${requested}, please reduce your message size`,
    );
  const { baseUrl, requests } = await serving(over(11_000), done, over(14_000));
  await ask({ baseUrl, provider: 'groq' });
  expect(requests[1].body.max_completion_tokens).toBe(3000);
  await expect(ask({ baseUrl, provider: 'groq' })).rejects.toMatchObject({
    code: 'MODEL_REFUSED',
    message: expect.stringContaining('tokens per minute'),
  });
});

it.each([
  [
    '/openai/deployments/d/chat/completions?api-version=2024-10-21',
    '/openai/deployments/d/chat/completions?api-version=2024-10-21',
  ],
  [
    '/openai/deployments/d?api-version=2024-10-21',
    '/openai/deployments/d/chat/completions?api-version=2024-10-21',
  ],
  ['/', '/openai/v1/chat/completions'],
])("Azure's address %s is used as Azure expects", async (given, sent) => {
  const { baseUrl, requests } = await serving(done);
  await ask({ baseUrl: new URL(given, baseUrl).href, provider: 'azure' });
  const [{ url, headers }] = requests;
  expect([url, headers['api-key'], headers.authorization]).toEqual([sent, 'secret', undefined]);
});

it.each([
  ['a refusal', finishing('stop', { refusal: 'I cannot help with that' })],
  ['a filtered reply', finishing('content_filter')],
  [
    'a filtered prompt',
    answering(400, { error: { code: 'content_filter', message: 'The prompt was filtered' } }),
  ],
])('%s ends the run at once', async (_, reply) => {
  const { run, model } = await rig({ replies: [reply] });
  expect([(await run('Go')).reason, model.requests.length]).toEqual([
    expect.stringContaining('declined to answer'),
    1,
  ]);
});

it("Ollama's model is told not to reason, and a reply that is cut off is never run", async () => {
  const { run, model, device } = await preset('ollama', [
    finishing('length', { content: JSON.stringify(tapSettings) }),
  ]);
  const { reason } = await run('Go');
  const [first, second] = model.requests.map(({ body }) => body);
  expect([reason, device.touches, first.reasoning_effort]).toEqual([
    expect.stringContaining('truncated at'),
    [],
    'none',
  ]);
  expect(first.max_tokens).toBe(1024);
  expect(second.max_tokens).toBeGreaterThan(1024);
});

it("with no model named, the server's models are listed and none is guessed", async () => {
  const { baseUrl, requests } = await serving(done);
  await expect(ask({ baseUrl, provider: 'groq', name: '' })).rejects.toThrow(
    'The server has: other, scripted.',
  );
  expect(requests).toEqual([]);
});

it('llama.cpp needs no name, and a message still says which model it means', async () => {
  const { baseUrl } = await serving(failWith(400, 'request exceeds the available context size'));
  await expect(ask({ baseUrl, provider: 'llamacpp', name: '' })).rejects.toThrow(
    "the context of llama.cpp's model",
  );
});

describe('the network', () => {
  async function listening(server) {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => (server.closeAllConnections(), void server.close()));
    return server.address().port;
  }

  it('a proxy carries requests to other computers, but not to this one', async () => {
    const { baseUrl, requests } = await serving(done);
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      const far = connect(Number(new URL(baseUrl).port), '127.0.0.1').on('error', () => socket.destroy());
      socket.on('error', () => far.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(far).pipe(socket);
    });
    const address = `http://127.0.0.1:${await listening(proxy)}`;
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['npm_config_http_proxy', 'http_proxy']) vi.stubEnv(name, address);
    await ask({ baseUrl: 'http://model.test:8080/v1' });
    await ask({ baseUrl });
    expect([tunnels, requests.length]).toEqual([['model.test:8080'], 2]);
  });

  it('a certificate that is not trusted is named, and the key is not sent', async () => {
    const { certificate, key } = makeCertificate();
    const served = vi.fn();
    const port = await listening(
      createSecureServer({ cert: readFileSync(certificate), key: readFileSync(key) }, served),
    );
    await expect(ask({ baseUrl: `https://127.0.0.1:${port}/v1` })).rejects.toThrow(
      /certificate of .* is not trusted/,
    );
    expect(served).not.toHaveBeenCalled();
  });
});
