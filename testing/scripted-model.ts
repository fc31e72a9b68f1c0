import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** The index of the line of the prompt's screen that holds some text, as a model would find it. */
export const indexOf = (prompt: string, text: string) =>
  Number(
    /\[(\d+)\]/.exec(
      prompt
        .slice(prompt.indexOf('<screen>'))
        .split('\n')
        .find((line) => line.includes(text)),
    )[1],
  );

const AGREES = { reason: 'It is shown.', reached: true, evidence: [] };

/**
 * An OpenAI-compatible server that streams scripted replies; the last one repeats. A reply is an object, a
 * string, or a function of the prompt and the response, which returns one of those or answers by itself.
 * Reviews of "done" are kept apart, in `reviews`, and get the replies that a test puts in `verdicts`. They agree by default.
 */
export async function startScriptedModel(replies, usage = undefined) {
  const [requests, reviews] = [[], []];
  const verdicts = [];
  const server = createServer(async (request, response) => {
    const arrivedAt = performance.now();
    response.setHeader('Content-Type', 'application/json');
    if (request.url.endsWith('/models'))
      return response.end(JSON.stringify({ data: [{ id: 'scripted' }, { id: 'other' }] }));
    const body = await json(request);
    const parts = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    const image = parts.find(({ type }) => type === 'image_url')?.image_url.url;
    const prompt = body.messages
      .filter(({ role }) => role !== 'system')
      .map(({ content }) => (Array.isArray(content) ? content.find(({ text }) => text).text : content))
      .join('\n');
    const record = {
      url: request.url,
      headers: request.headers,
      body,
      prompt,
      image,
      arrivedAt,
      closed: false,
    };
    response.on('close', () => (record.closed = true));
    const isReview = JSON.stringify(body.messages[0].content).includes('You review the work');
    const [seen, script] = isReview
      ? [reviews, verdicts.length > 0 ? verdicts : [AGREES]]
      : [requests, replies];
    const scripted = script[Math.min(seen.push(record), script.length) - 1];
    const reply = typeof scripted === 'function' ? await scripted(prompt, response, record) : scripted;
    if (reply === undefined) return;

    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const content of (typeof reply === 'string' ? reply : JSON.stringify(reply)).match(/[^]{1,16}/gu) ??
      []) {
      response.write(chunk(content));
    }
    response.end(`data: ${JSON.stringify({ choices: [], usage })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    requests,
    reviews,
    verdicts,
    baseUrl,
    env: { OPENAI_BASE_URL: baseUrl, OPENAI_MODEL: 'scripted', OPENAI_API_KEY: 'sk-test-key' },
    close: () => {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

export const chunk = (content: string) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

export const failWith =
  (status, message, headers = { 'retry-after-ms': '1' }) =>
  (_, response) =>
    void response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));

/** Streams these chunks of a chat completion. */
export const streaming =
  (...parts) =>
  (_, response) =>
    void response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .end(
        [...parts.map((part) => JSON.stringify(part)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
      );

/** Calls a tool for each action, as OpenAI streams it: the name first, then the arguments in pieces. */
export const calling = (...actions) =>
  streaming(
    ...actions.flatMap(({ action, ...args }, index) =>
      [
        { name: action, arguments: '' },
        ...JSON.stringify(args)
          .match(/[^]{1,9}/gu)
          .map((piece) => ({ arguments: piece })),
      ].map((piece) => ({ choices: [{ delta: { tool_calls: [{ index, function: piece }] } }] })),
    ),
  );
