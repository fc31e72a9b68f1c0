import { loadImage } from '@napi-rs/canvas';
import { expect, it, onTestFinished } from 'vitest';
import { commandActions, definitionOf } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import { rig } from '../../testing/rig';
import { RunManager } from '../runner/run-manager';
import { McpSession } from './session';
import { toolHandlerOf } from './tool-handler';
import { toolsFor } from './tools';

const everyTool = (hasFolder = false) => {
  const capabilities = commandActions.flatMap((name) => {
    const { requires = [], argsRequire = {} } = definitionOf(name);
    return [...requires, ...Object.values(argsRequire)];
  });
  return toolsFor([{ capabilities: [...capabilities, 'tree'] }], { forbids: () => false }, hasFolder);
};

it('no schema has a pattern that providers reject, and a NUL is still refused', () => {
  const patterns = [];
  JSON.stringify(everyTool(), (key, value) => (key === 'pattern' && patterns.push(value), value));
  expect(patterns.length).toBeGreaterThan(0);
  // A NUL in any spelling, a look-around, or a Unicode class.
  expect(patterns.filter((pattern) => /\0|\\(0|x00|u0000|p\{)|\(\?<?[=!]/.test(pattern))).toEqual([]);
  for (const action of [
    { action: 'tap', text: 'a\0' },
    { action: 'open_url', url: 'https://a\0' },
    { action: 'shell', command: 'ls\0' },
  ])
    expect(() => parseAction(action)).toThrow('must not contain a NUL');
  expect(() => parseAction({ action: 'open_url', url: 'example.com' })).toThrow('must start with a scheme');
});

it('says of each tool the most that it can do', () => {
  const hinted = (hint, tools = everyTool()) =>
    tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name);
  expect(hinted('readOnlyHint').sort().join(' ')).toBe(
    'clipboard_get date frames list_apps list_devices ping record_screen screenshot wait wait_for_content',
  );
  const risky = commandActions.filter((name) => definitionOf(name).risk !== 'none');
  expect(hinted('destructiveHint')).toEqual(
    expect.arrayContaining([...risky, 'clear', 'launch', 'find_and_tap']),
  );
  expect(hinted('destructiveHint')).not.toContain('scroll');
  expect(hinted('destructiveHint', everyTool(true))).toEqual(
    expect.arrayContaining(['screenshot', 'frames', 'record_screen']),
  );
});

it("scales screenshots, and takes a point in the device's pixels or in the image's", async () => {
  const { services, device } = await rig({ settings: { builtInRules: { composites: 'allow' } } });
  const { signal } = new AbortController();
  const session = new McpSession(new RunManager(services, { signal }), { name: () => 'agent' });
  onTestFinished(() => session.close('The test is over.'));
  async function call(name, args = {}) {
    const { content } = await toolHandlerOf(session).call(name, args, signal);
    const image = content[0].data && (await loadImage(Buffer.from(content[0].data, 'base64')));
    return { text: content.at(-1).text, size: image && [image.width, image.height] };
  }
  expect(await call('screenshot')).toEqual({
    size: [706, 1568],
    text: expect.stringContaining('"image_width": 706'),
  });
  expect(await call('screenshot', { full_size: true })).toEqual({
    size: [1080, 2400],
    text: expect.not.stringContaining('image_width'),
  });
  await call('tap', { x: 540, y: 1801 });
  await call('tap', { x: 353, y: 1177, image_width: 706 });
  const steps = [{ action: 'tap', x: 353, y: 1177 }, { action: 'screenshot' }];
  expect((await call('composite', { steps, image_width: 706 })).size).toEqual([706, 1568]);
  expect(device.inputs()).toEqual(Array(3).fill('input tap 540 1801'));
});
