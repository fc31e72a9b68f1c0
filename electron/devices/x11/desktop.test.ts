import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { flowRig } from '../../../testing/flows';
import { lacks } from '../../../testing/requirements';
import { rig } from '../../../testing/rig';
import { writeFiles } from '../../../testing/write-files';
import { startDisplay } from '../../../testing/x11';

it.each(['x11:', 'x11:otherhost:0', 'x11::1; id'])('%s names no display', async (id) => {
  const { services } = await rig();
  await expect(services.devices.open(id, AbortSignal.timeout(5000))).rejects.toThrow('names no display');
});

describe.skipIf(lacks('the desktop device', 'Xvfb, xev, xterm, xdotool, maim and xclip'))(
  'a Linux desktop',
  () => {
    it('takes a click and typed text into xterm, in a goal and again in the flow that is saved from it', async () => {
      const text = `-é "Ü" Жж好 $HOME \`id\``;
      const replies = [
        { action: 'tap', x: 100, y: 80 },
        { action: 'type', text },
        { action: 'enter' },
        { action: 'done' },
      ];
      const [{ id, run: start }, { run, home, cli, playFile, model }] = await Promise.all([
        startDisplay(),
        flowRig({ replies }),
      ]);
      const file = path.join(home, 'typed');
      start('xterm', ['-u8', '-geometry', '60x12+0+0', '-e', 'sh', '-c', 'cat > "$0"', file]);
      await expect.poll(() => existsSync(file)).toBe(true);

      const asked = [];
      const decide = async ({ rule }) => ({ approved: asked.push(rule) > 0 });
      const ended = await run('Write a line', { device: id, ask: 'risky', decide });
      expect(readFileSync(file, 'utf8')).toBe(`${text}\n`);
      expect(asked).toEqual(Array(3).fill('Acting on a screen that could not be read'));
      expect(model.requests[0]).toMatchObject({
        image: expect.any(String),
        prompt: expect.stringContaining('has no tree'),
      });

      const flow = path.join(home, 'saved.yaml');
      await cli('runs', 'export', ended.id, '--format', 'flow', '--out', flow);
      expect((await playFile(flow, { device: id })).outcome).toBe('passed');
      expect(readFileSync(file, 'utf8')).toBe(`${text}\n${text}\n`);
      const check = writeFiles(home, { 'check.yaml': 'name: Check\n---\n- assertNotVisible: Anything\n' });
      expect(await playFile(check, { device: id })).toMatchObject({
        outcome: 'error',
        reason: expect.stringContaining('no tree'),
      });
    });

    it('right-clicks, drags, scrolls, presses chords and keeps a clipboard', async () => {
      const [{ id, watchEvents }, { hand }] = await Promise.all([startDisplay(), rig()]);
      const [events, { act }] = await Promise.all([watchEvents(), hand(id)]);
      expect((await act({ action: 'clipboard_get' })).output.data).toEqual({ text: '' });
      await act({ action: 'clipboard_set', text: 'two\nlinés' });
      expect((await act({ action: 'clipboard_get' })).output.data).toEqual({ text: 'two\nlinés' });
      expect((await act({ action: 'type', text: 'rm\n' })).error.code).toBe('TEXT_UNSUPPORTED');
      expect((await act({ action: 'tap', text: 'Save' })).message).toContain('no tree');

      await act({ action: 'right_click', x: 200, y: 100 });
      await act({ action: 'drag', x1: 200, y1: 200, x2: 300, y2: 250, duration_ms: 100 });
      await act({ action: 'scroll', direction: 'down', x: 400, y: 100 });
      await act({ action: 'press', key: 'ctrl+shift+t' });
      const buttons = events().flatMap(({ kind, button, x, y }) =>
        button ? `${kind} ${button} ${x},${y}` : [],
      );
      expect([...new Set(buttons)]).toEqual([
        ...[
          'ButtonPress 3 200,100',
          'ButtonRelease 3 200,100',
          'ButtonPress 1 200,200',
          'ButtonRelease 1 300,250',
        ],
        ...['ButtonPress 5 400,100', 'ButtonRelease 5 400,100'],
      ]);
      const [SHIFT, CONTROL] = [1, 4];
      await act({ action: 'tap', x: 210, y: 110, modifiers: 'ctrl' });
      expect(events()).toContainEqual(
        expect.objectContaining({ kind: 'ButtonPress', x: 210, state: CONTROL }),
      );
      expect(events()).toContainEqual(
        expect.objectContaining({ kind: 'KeyPress', key: 'T', state: SHIFT | CONTROL }),
      );
    });

    it('is listed only once the user has added it, and says that it has no tree', async () => {
      const [{ id }, { cli }] = await Promise.all([startDisplay(), rig()]);
      expect((await cli('connect', id)).code).toBe(0);
      const [listed, snapshot, usual] = await Promise.all([
        cli('devices'),
        cli('snapshot', '-d', id),
        cli('date'),
      ]);
      expect(listed.stdout).toContain(id);
      expect(snapshot.stdout).toContain('A Linux desktop has no tree: it is driven by pixels.');
      expect(usual.code, 'the only phone is still the device that is meant').toBe(0);
    });
  },
);
