import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agentDevice } from '../agent-device';
import { startCli } from '../processes';
import { startScriptedModel } from '../scripted-model';
import { checkPlace, labelAt, tour } from '../tour';
import { startMobileMcp } from './mobile-mcp';
import { mobilerunReplies, runMobilerun } from './mobilerun';

/** The first steps pay for connecting, for loading code and for drawing each page once. */
export const WARM_UP = 6;

async function scripted(device, steps: number, options) {
  const { reply, times, problems } = tour(device, WARM_UP + steps, options);
  const model = await startScriptedModel([reply]);
  onTestFinished(model.close);
  const measured = () => {
    expect(problems).toEqual([]);
    expect(times).toHaveLength(WARM_UP + steps);
    return times.slice(WARM_UP);
  };
  return { model, measured, steps: WARM_UP + steps + 1 };
}

/** From the end of each call to the model to the start of the next, as the run's log has them. */
function betweenCalls(folder: string) {
  const lines = readFileSync(path.join(folder, 'events.jsonl'), 'utf8').trim().split('\n');
  const calls = lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'model_replied');
  return calls.slice(1).map(({ at, ms }, last) => Date.parse(at) - ms - Date.parse(calls[last].at));
}

/** Each takes the tour on a phone behind a real adb server, and gives the time of every step. */
export const steppers = {
  async tapwarden({ device, env, serial }, count: number, thinkMs?) {
    const marks = [];
    const onStep = () => marks.push({ commands: device.commands.length, ...device.helperCalls });
    const { model, measured, steps } = await scripted(device, count, { thinkMs, onStep });
    const args = ['run', 'Take the tour', '-d', serial, '--max-steps', String(steps), '--json'];
    // Node then reports every process that it starts.
    const { stdout, stderr } = await startCli(args, { ...env, ...model.env, NODE_DEBUG: 'child_process' })
      .ended;
    const times = measured();
    const { outcome, folder } = JSON.parse(stdout);
    expect(outcome, stderr).toBe('unverified');
    const [first, last] = [marks[WARM_UP], marks.at(-1)];
    const sent = (pattern) =>
      device.commands.slice(first.commands, last.commands).filter((command) => pattern.test(command)).length;
    return {
      times,
      perStep: {
        dumpsys: sent(/dumpsys/) / count,
        screenshots: (sent(/^screencap/) + last.screenshots - first.screenshots) / count,
        reads: (sent(/^uiautomator/) + last.captures - first.captures) / count,
      },
      betweenCalls: betweenCalls(folder).slice(WARM_UP),
      spawns: stderr.match(/^CHILD_PROCESS \d+: spawn/gm)?.length ?? 0,
    };
  },

  /** Through its MCP server, so that no process of its own is started for a step. It saves no screenshot. */
  async agentDevice({ device, env, serial }, count: number) {
    const client = new Client({ name: 'tapwarden-bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ ...(await agentDevice(env)).mcpServer, stderr: 'ignore' }),
    );
    const call = async (name: string, args = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(`${name} failed: ${content[0].text}`);
    };
    device.open('com.android.contacts');
    await call('open', { app: 'com.android.contacts', platform: 'android', serial });
    const times = [];
    for (let step = 0; step < WARM_UP + count; step++) {
      const started = performance.now();
      await call('press', {
        target: { kind: 'selector', selector: `label="${labelAt(step)}"` },
        settle: true,
      });
      times.push(performance.now() - started);
      checkPlace(device, step + 1);
    }
    await call('close');
    await client.close();
    return { times: times.slice(WARM_UP) };
  },

  async mobilerun({ device, env, serial }, count: number) {
    const { model, measured, steps } = await scripted(device, count, { replies: mobilerunReplies });
    await runMobilerun({ env, serial, model, steps });
    return { times: measured() };
  },

  async mobileMcp({ device, env, serial }, count: number) {
    device.open('com.android.contacts');
    const peer = await startMobileMcp(env);
    onTestFinished(peer.close);
    const call = (tool: string, args = {}) => peer.call(`mobile_${tool}`, { device: serial, ...args });
    const times = [];
    let { text } = await call('list_elements_on_screen');
    for (let step = 0; step < WARM_UP + count; step++) {
      const place = new RegExp(`"${labelAt(step)}".* at=(\\d+),(\\d+) size=(\\d+)x(\\d+)`).exec(text);
      const [left, top, width, height] = place.slice(1).map(Number);
      const started = performance.now();
      await call('click_on_screen_at_coordinates', { x: left + (width >> 1), y: top + (height >> 1) });
      ({ text } = await call('list_elements_on_screen'));
      await call('take_screenshot');
      times.push(performance.now() - started);
      checkPlace(device, step + 1);
    }
    return { times: times.slice(WARM_UP) };
  },
};
