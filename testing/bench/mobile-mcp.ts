import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import path from 'node:path';
import { installPeer } from '../peers';

// Before changing the version, read in its lib/server.js that the variable below still stops all telemetry.
export const installMobileMcp = () => installPeer('@mobilenext/mobile-mcp', '1.0.4');

/**
 * The real mobile-mcp on stdio, in legacy mode and with telemetry off. It runs the `adb` on `PATH` with `env`,
 * which must name the adb server, so that it never reaches a developer's own phones.
 */
export async function startMobileMcp(env: Record<string, string>) {
  if (!env.ANDROID_ADB_SERVER_PORT && !env.ADB_SERVER_SOCKET)
    throw new Error('Name the adb server in ANDROID_ADB_SERVER_PORT or ADB_SERVER_SOCKET.');
  const folder = await installMobileMcp();
  const client = new Client({ name: 'tapwarden-bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [path.join(folder, 'lib', 'index.js')],
      env: {
        ...env,
        MOBILEMCP_LEGACY_ROBOT: '1',
        MOBILEMCP_DISABLE_TELEMETRY: '1',
        // It would look for iPhones first.
        GO_IOS_PATH: path.join(folder, 'no-go-ios'),
      },
      stderr: 'ignore',
    }),
  );
  return {
    version: client.getServerVersion().version,
    /** Gives the reply's text, and its image if it has one. Throws if the tool failed. */
    async call(tool: string, args: Record<string, unknown>) {
      const { content, isError } = await client.callTool({ name: tool, arguments: args });
      const text = content.flatMap((part) => part.text ?? []).join('\n');
      // The failures that it thinks a model can mend are not marked as errors.
      if (isError || text.endsWith('Please fix the issue and try again.'))
        throw new Error(`${tool} failed: ${text}`);
      const image = content.find(({ type }) => type === 'image');
      return { text, image: image && Buffer.from(image.data, 'base64') };
    },
    close: () => client.close(),
  };
}
