import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

export const TOKEN = 'tracker-token-4711';

/** The endpoints of GitHub and Jira for creating an issue, with the rules of their API references. */
export async function startTrackers() {
  const state = { issues: [], attachments: [], requests: 0, override: undefined };
  const basic = `Basic ${Buffer.from(`qa@example.com:${TOKEN}`).toString('base64')}`;

  async function answer({ url, headers }, body: Buffer): Promise<[number, object]> {
    if (url === '/repos/team/shop/issues') {
      if (!headers['user-agent'])
        return [403, { message: 'Please make sure your request has a User-Agent header' }];
      if (headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }];
      const issue = JSON.parse(String(body));
      if (!issue.title || issue.body.length > 65_536)
        return [422, { message: 'Validation Failed', errors: [{ field: 'body' }] }];
      const number = state.issues.push(issue);
      return [201, { number, html_url: `https://github.example/team/shop/issues/${number}` }];
    }
    if (![basic, `Bearer ${TOKEN}`].includes(headers.authorization))
      return [401, { errorMessages: ['Not signed in'] }];
    if (url === '/jira/rest/api/2/issue') {
      if (headers['content-type'] !== 'application/json') return [415, {}];
      const { fields } = JSON.parse(String(body));
      const errors = {
        ...(fields.project?.key !== 'SHOP' && { project: 'valid project is required' }),
        ...(fields.issuetype?.name !== 'Bug' && { issuetype: 'valid issue type is required' }),
        ...(!/^.{1,255}$/.test(fields.summary) && { summary: 'Summary is not valid' }),
        ...(!(fields.description.length <= 32_767) && { description: 'The text is too long' }),
      };
      if (Object.keys(errors).length > 0) return [400, { errorMessages: [], errors }];
      return [201, { id: '10000', key: `SHOP-${state.issues.push(fields)}` }];
    }
    if (!/^\/jira\/rest\/api\/2\/issue\/SHOP-\d+\/attachments$/.test(url))
      return [404, { message: 'Not Found' }];
    if (headers['x-atlassian-token'] !== 'no-check') return [403, {}];
    const file = (
      await new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData()
    ).get('file');
    state.attachments.push({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) });
    return [200, [{ filename: file.name }]];
  }

  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    state.requests++;
    const [status, json, headers] = state.override?.(request) ?? (await answer(request, body));
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}`, close });
}
