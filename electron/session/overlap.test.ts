import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { NIGHT_MODE } from '../practice/state';
import { NO_DELAYS, PUBLISHED_DELAYS, startSlowPhone } from '../../testing/slow-phone';
import { tourOnSlowPhone } from '../../testing/slow-rig';

const count = (device, pattern) => device.commands.filter((command) => pattern.test(command)).length;
const latestAndLongest = () => ({ lateMs: 250, lastsMs: 2000 });

describe('a transition', () => {
  it('is waited out, however late and long, and its last picture is the one that is kept', async () => {
    const phone = { portalMs: 50, transition: latestAndLongest };
    const { device, problems, expectFinalPictures } = await tourOnSlowPhone(phone, 2);
    expect(problems).toEqual([]);
    expect(device.unsettledTouches).toEqual([]);
    await expectFinalPictures();
    expect(count(device, /^wm size/)).toBe(1);
  });

  it('that only fades has its picture taken again while the model thinks', async () => {
    const transition = () => ({ lateMs: 0, lastsMs: 250, fades: true });
    const phone = { portalMs: 0, delays: { ...NO_DELAYS, picture: 400 }, moment: () => 0, transition };
    const think = () => sleep(3000);
    const { problems, expectFinalPictures } = await tourOnSlowPhone(phone, 1, {
      meddle: (_, step) => step > 0 && think(),
    });
    expect(problems).toEqual([]);
    await expectFinalPictures();
  });

  it('is known to the slow phone, which tells on a touch during it', async () => {
    const device = await startSlowPhone({
      delays: NO_DELAYS,
      transition: () => ({ lateMs: 0, lastsMs: 1e6 }),
    });
    await device.shell('input tap 1 1; input tap 2 2');
    await device.close();
    expect(device.unsettledTouches).toEqual([{ x: 2, y: 2 }]);
  });
});

describe('on a bare phone', () => {
  const phone = { delays: { ...PUBLISHED_DELAYS, input: 0, picture: 0 } };
  // A reading under 250 ms old is not confirmed if screenshots are slow, as they are on a busy computer.
  const tourWith = (change) =>
    tourOnSlowPhone(phone, 1, { meddle: (device, step) => (change(device, step), sleep(300)) });

  it('a target is confirmed by its pixels, so a step costs one dump', async () => {
    const { device, problems, expectFinalPictures } = await tourOnSlowPhone(phone, 2);
    expect(problems).toEqual([]);
    // The first screen, one for each step, and the screen that is reviewed.
    expect(count(device, /^uiautomator/)).toBe(4);
    await expectFinalPictures();
  });

  it('other pixels cost a second dump, which refuses a target that has gone', async () => {
    const rename = ({ phone }, step) => {
      if (step === 0) phone.state.appData['com.android.contacts'][0].name = 'Airport Tax';
    };
    const { device, taps } = await tourWith(rename);
    expect(taps[0].result).toMatchObject({ ok: false, code: 'TARGET_STALE' });
    expect(device.touches).toEqual([]);
  });

  it('other pixels do not stop a tap whose target is still there', async () => {
    const darken = ({ phone }) => (phone.state.settings[NIGHT_MODE] = '2');
    const { device, problems } = await tourWith(darken);
    expect(problems).toEqual([]);
    expect(count(device, /^uiautomator/)).toBeGreaterThan(2);
    expect(device.touches).toHaveLength(1);
  });

  it('the same pixels in another window confirm nothing', async () => {
    const reopen = (device, step) => step === 0 && device.open('com.android.contacts');
    const { device, taps } = await tourWith(reopen);
    expect(taps[0].result).toMatchObject({ ok: false, code: 'TARGET_STALE' });
    expect(device.touches).toEqual([]);
  });
});
