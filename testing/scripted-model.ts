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
export async function startScriptedModel(replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const prompt = body.messages
      .filter(({ role }) => role !== 'system')
      .map(({ content }) => content)
      .join('\n');
    const record = { url: request.url, headers: request.headers, body, prompt, closed: false };
    response.on('close', () => (record.closed = true));
    const scripted = replies[Math.min(requests.push(record), replies.length) - 1];
    const reply = typeof scripted === 'function' ? await scripted(prompt, response) : scripted;
    if (reply === undefined) return;

    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const content of (typeof reply === 'string' ? reply : JSON.stringify(reply)).match(/[^]{1,16}/gu) ??
      []) {
      response.write(chunk(content));
    }
    response.end('data: {"choices":[]}\n\ndata: [DONE]\n\n');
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
