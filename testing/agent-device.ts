import path from 'node:path';
import { onTestFinished } from 'vitest';
import { installPeer } from './peers';
import { start } from './processes';
import { root } from './requirements';
import { tempFolder } from './rig';

const SCRIPT = path.join(root, 'node_modules', 'agent-device', 'bin', 'agent-device.mjs');

/** Its client needs Node 22. */
async function recentNode() {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  return path.join(await installPeer(`node-${process.platform}-${process.arch}`, '22.24.0'), 'bin', 'node');
}

/** The real agent-device. `env` must name an adb server, so that it never reaches a developer's own phones. */
export async function agentDevice(adbEnv: Record<string, string>) {
  if (!adbEnv.ANDROID_ADB_SERVER_PORT) throw new Error('Name the adb server in ANDROID_ADB_SERVER_PORT.');
  const node = await recentNode();
  const env = { ...adbEnv, AGENT_DEVICE_NO_UPDATE_NOTIFIER: '1', AGENT_DEVICE_STATE_DIR: tempFolder() };
  const run = (...args: string[]) => start(node, [SCRIPT, ...args], env).ended;
  onTestFinished(() => run('daemon', 'stop'));
  return {
    mcpServer: { command: node, args: [SCRIPT, 'mcp'], env },
    /** Gives what it printed, and throws if it failed. */
    async cli(...args: string[]) {
      const { code, stdout, stderr } = await run(...args);
      if (code !== 0) throw new Error(`agent-device ${args.join(' ')} failed:\n${stdout}${stderr}`);
      return stdout;
    },
  };
}
