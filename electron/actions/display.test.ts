import { createCanvas, loadImage } from '@napi-rs/canvas';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { enablePortal } from '../../testing/portals';
import { everythingIn, rig } from '../../testing/rig';

describe('unlock', () => {
  async function locked(options = {}) {
    const setup = await rig(options);
    setup.device.open('com.android.contacts');
    await setup.device.shell('input tap 500 400; locksettings set-pin 904512; input keyevent SLEEP');
    return setup;
  }

  it('tries a PIN once, and says when it is wrong or missing', async () => {
    const { cli, device } = await locked();
    expect(await cli('unlock')).toMatchObject({ code: 1, stderr: expect.stringContaining('needs a PIN') });
    expect(await cli('unlock', '000000')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not accepted'),
    });
    expect(device.inputs().filter((command) => command.includes('000000'))).toHaveLength(1);
    expect((await cli('unlock', '904512')).stdout).toBe(
      'Unlock the screen with a PIN: The screen is unlocked.\n',
    );
    expect(device.phone.state).toMatchObject({ awake: true, lock: undefined });
  });

  it('types nothing into an app, and keeps the PIN out of the saved run', async () => {
    const unlock = { action: 'unlock', pin: '${secret.PIN}' };
    const { run, device, home } = await locked({
      replies: [unlock, unlock, { action: 'done' }],
      env: { TAPWARDEN_SECRET_PIN: '904512' },
    });
    const { timeline } = (await run('Unlock')).run;
    expect(timeline.flatMap(({ result }) => result?.message ?? [])).toEqual([
      'The screen is unlocked.',
      'The screen was not locked.',
      '',
    ]);
    expect(device.page().fields).toEqual({});
    expect(everythingIn(home)).not.toContain('904512');
  });
});

it('waking takes away a lock screen that wants no PIN, and no other', async () => {
  const { cli, device } = await rig();
  for (const secure of [true, false]) {
    await device.shell('input keyevent SLEEP');
    device.answer(/window policy/, `KeyguardServiceDelegate\n  showing=true\n  secure=${secure}\n`, {
      times: 2,
    });
    await cli('wake');
    expect(device.commands.includes('wm dismiss-keyguard')).toBe(!secure);
  }
});

it('rotate says when an app keeps its orientation, and counts from a tablet that is wide by nature', async () => {
  const { hand, device } = await rig();
  const { act } = await hand();
  expect(await act({ action: 'rotate', orientation: 'landscape' })).toMatchObject({
    error: { code: 'NOT_ROTATED' },
  });
  await act({ action: 'rotate', orientation: 'auto' });
  await device.shell('wm size 2560x1600; am start -n com.android.settings/.Settings');
  await act({ action: 'rotate', orientation: 'portrait' });
  expect(device.phone.display).toEqual({ width: 1600, height: 2560, rotation: 1 });
});

it("a run's screenshot shows nothing of the Portal's overlay", async () => {
  const { run, device } = await rig();
  enablePortal(device);
  const pixels = async (png) => {
    const context = createCanvas(1080, 2400).getContext('2d');
    context.drawImage(await loadImage(png), 0, 0);
    return [...context.getImageData(56, 500, 1, 1).data];
  };
  const overlaid = await pixels(await device.phone.screenshot());
  const { folder, run: saved } = await run('go home');
  expect([
    overlaid,
    await pixels(readFileSync(path.join(folder, saved.timeline.find(({ after }) => after).after.image))),
  ]).toEqual([
    [0xba, 0x1a, 0x1a, 255],
    [0x23, 0x36, 0x6f, 255],
  ]);
});

it('frames are saved in order, and never over other files', async () => {
  const { cli, home } = await rig();
  const folder = path.join(home, 'film');
  const { frames } = (await cli('frames', folder, '--fps', '1', '--duration-ms', '3000', '--json')).json();
  expect(frames.length).toBeGreaterThan(0);
  expect(readdirSync(folder)).toEqual(frames.map((frame) => path.basename(frame.path)));
  frames.forEach(({ ms }, position) => expect(ms).toBeGreaterThanOrEqual(position * 1000 - 5));
  expect((await loadImage(readFileSync(frames[0].path))).height).toBe(2400);
  expect(await cli('frames', folder)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not empty'),
  });
});

it('a Flutter page is driven by its labels, and a canvas by points', async () => {
  const { run, hand, device } = await rig();
  await run('open Notes, tap New, type "Call the vet" into Title, tap Save');
  expect(device.phone.state.appData['com.example.notes'][0].title).toBe('Call the vet');
  const { act, look } = await hand();
  expect((await look()).elements.filter(({ touchable }) => touchable)).toEqual([]);
  expect((await act({ action: 'launch', package: 'dice' })).frame.screen.elements).toEqual([]);
  expect((await act({ action: 'tap', x: 540, y: 200 })).message).toBe('Nothing on the screen changed.');
  expect((await act({ action: 'tap', x: 540, y: 970 })).message).toBe('The screenshot changed.');
  expect(device.phone.state.appData['com.example.dice'].rolls).toBe(1);
});

it('the practice phone turns when its settings are written through their provider, as mobile-mcp does', async () => {
  const { device } = await rig();
  device.open('com.android.settings');
  await device.shell('settings put system accelerometer_rotation 0');
  await device.shell(
    'content insert --uri content://settings/system --bind name:s:user_rotation --bind value:i:1',
  );
  expect(device.phone.display.width).toBe(2400);
});
