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

/**
 * An OpenAI-compatible server that streams scripted replies; the last one repeats. A reply is an object, a
 * string, or a function of the prompt and the response, which returns one of those or answers by itself.
 */
export async function startScriptedModel(replies, usage = undefined) {
  const requests = [];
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
      .map(({ content }) => (Array.isArray(content) ? content[0].text : content))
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
    const scripted = replies[Math.min(requests.push(record), replies.length) - 1];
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
