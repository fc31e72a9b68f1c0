import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import path from 'node:path';
import { root } from './requirements';

/** The SDK's own client. A call gives its text, its pictures and whether it failed. */
async function agentOn(transport) {
  const client = new Client({ name: 'test-agent', version: '1' });
  await client.connect(transport);
  return {
    client,
    tools: async () => (await client.listTools()).tools,
    async call(name: string, args = {}, options = undefined) {
      const { content, isError = false } = await client.callTool(
        { name, arguments: args },
        undefined,
        options,
      );
      const images = content.filter(({ type }) => type === 'image');
      return { isError, images, text: content.flatMap(({ text }) => text ?? []).join('\n') };
    },
    close: () => client.close(),
  };
}

export const agentFrom = (server) => agentOn(new StdioClientTransport({ ...server, stderr: 'ignore' }));

export const agentOnStdio = (env, ...args: string[]) =>
  agentFrom({
    command: process.execPath,
    args: [path.join(root, 'bin/tapwarden.js'), 'mcp', ...args],
    env,
    cwd: env.TAPWARDEN_HOME,
  });

export const agentOverHttp = ({ url, headers }) =>
  agentOn(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

/** On the practice phone's shop, up to the point where only paying is left. */
export async function fillTheCart({ call }) {
  const steps = [
    ['launch', { package: 'Shop', fresh: true }],
    ['type', { id: 'email', text: 'demo@example.com' }],
    ['type', { id: 'password', text: 'practice' }],
    ['tap', { id: 'sign_in' }],
  ];
  let result;
  for (const [name, args] of steps)
    if ((result = await call(name, args)).isError) throw new Error(result.text);
  await call('tap', { index: Number(/\[(\d+)\] button "Add"/.exec(result.text)[1]) });
  return call('tap', { text: 'Cart' });
}
