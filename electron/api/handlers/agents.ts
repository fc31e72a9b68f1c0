import os from 'node:os';
import path from 'node:path';
import type { AgentAccess } from '#shared/methods/agents';
import { dataFolder } from '../../storage/data-folder';
import { appFolder, ownAppImage } from '../../system/installation';
import type { ApiContext, AreaHandlers } from '../context';

/** Absolute paths, because a client that is started from an icon does not get the shell's PATH. */
function stdioCommand(home: string): AgentAccess['stdio'] {
  const env: Record<string, string> = home === dataFolder({}) ? {} : { TAPWARDEN_HOME: home };
  // An AppImage's files are at a new place each time, and its installed command follows them.
  if (ownAppImage(process.env))
    return { command: path.join(os.homedir(), '.local/bin/tapwarden'), args: ['mcp'], env };
  if ('electron' in process.versions) env.ELECTRON_RUN_AS_NODE = '1';
  return { command: process.execPath, args: [path.join(appFolder, 'dist', 'cli', 'main.cjs'), 'mcp'], env };
}

export const agentHandlers = ({
  services: { agents, devices, home },
  endpoints,
}: ApiContext): AreaHandlers<'agents' | 'tunnels'> => ({
  'agents.read': async () => ({
    clients: await agents.list(),
    ...(await endpoints?.sync()),
    stdio: stdioCommand(home),
  }),
  'agents.add': async (client) => ({ token: await agents.add(client) }),
  'agents.revoke': async ({ id }) => {
    await agents.revoke(id);
    await endpoints?.evict(id);
  },
  'tunnels.list': () => devices.tunnels.list,
  'tunnels.close': ({ localPort }) => void devices.tunnels.close(localPort),
});
