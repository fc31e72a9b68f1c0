import { describe, expect, it, onTestFinished } from 'vitest';
import { actionNames, definitionOf, commandActions } from '#shared/actions/catalogue';
import { supports } from '#shared/actions/support';
import { practiceProfiles } from '#shared/devices';
import { stopped } from '#shared/errors';
import { screenSchema } from '#shared/screen/model';
import { lacks } from '../../testing/requirements';
import { rig } from '../../testing/rig';
import { SERIAL } from '../../testing/test-phone';
import { startSite } from '../../testing/web-site';
import { chromeCaps, saveDevice, startAppium, startChromeDriver } from '../../testing/webdriver';
import { forward, IOS, startHub, startWebDriverServer } from '../../testing/webdriver-servers';
import { startDisplay } from '../../testing/x11';
import { shop } from '../practice/apps/shop';
import { profiles } from '../practice/profiles';
import { capabilityOfFeature } from './device';

const PAD = `<input aria-label="Note" style="position: fixed; inset: 0; width: 100%; height: 100%" oninput="tell('text ' + value)"
  onmousedown="tell('down')" onmouseup="tell('up')" onclick="tell('tap ' + event.clientX + ',' + event.clientY)">`;

const androidPhone =
  (profile) =>
  async ({ device, hand }) => {
    const { pin } = device.phone.useProfile(profiles[profile]).profile;
    device.withScrcpy();
    if (pin) await (await hand()).act({ action: 'unlock', pin });
    device.open('com.android.contacts');
    return {
      id: SERIAL,
      taps: () => device.touches.map(({ x, y }) => `${x},${y}`),
      text: () => device.page().fields.search,
      presses: () => device.fingers.filter(({ event }) => event === 'down').length,
      isHeld: () => device.phone.fingers.down.size > 0,
    };
  };

async function browserTab(id, hand) {
  const { url, heard, close } = await startSite({ '/': PAD });
  onTestFinished(close);
  await (await hand(id)).act({ action: 'open_url', url });
  const told = (word) =>
    heard.filter((line) => line.startsWith(word)).map((line) => line.slice(word.length + 1));
  return {
    id,
    taps: () => told('tap'),
    text: () => told('text').sort((a, b) => b.length - a.length)[0],
    presses: () => told('down').length,
    isHeld: () => told('down').length > told('up').length,
  };
}

/** Gives the server's address, and closes it after its sessions have ended. */
async function served(starting, services) {
  const { address, close } = await starting;
  onTestFinished(() => services.devices.close().then(close));
  return address;
}

/** Each brings a text field under the tests' place, and tells from the device's own side what has arrived. */
const kinds = {
  ...Object.fromEntries(
    practiceProfiles.map((profile) => [`an Android phone (${profile})`, androidPhone(profile)]),
  ),
  'a browser tab': ({ hand }) => browserTab('browser', hand),
  'a browser tab of ChromeDriver': async ({ hand, services }) =>
    browserTab(await saveDevice(services, await served(startChromeDriver(), services), chromeCaps()), hand),
  'an iPhone': async ({ services }) => {
    const hub = await startHub();
    const { phone } = hub;
    const [touches, touch] = [[], phone.touch.bind(phone)];
    phone.touch = (from, ...rest) => (touches.push(`${from.x},${from.y}`), touch(from, ...rest));
    phone.launch(shop);
    return {
      id: await saveDevice(services, await served(hub, services), IOS),
      taps: () => touches,
      text: () => phone.state.tasks[shop.id][0].fields.email,
    };
  },
  "a device of Appium's fake driver": async ({ services }) => {
    const appium = await startAppium();
    let steps = [];
    // The driver's own record of the actions goes with its session.
    const spy = await startWebDriverServer(async (request) => {
      const reply = await forward(appium.address, request);
      const asked = { route: 'POST', url: `/session/${request.session}/se/log`, bytes: '{"type":"actions"}' };
      if (request.route === 'POST actions')
        steps = (await forward(appium.address, asked)).json.value.flat().flatMap(({ actions }) => actions);
      return reply;
    });
    const close = () => Promise.all([spy.close(), appium.close()]);
    const all = (wanted) => steps.filter(({ type }) => type === wanted);
    return {
      id: await saveDevice(services, await served({ ...spy, close }, services), appium.caps),
      taps: () => all('pointerMove').map(({ x, y }) => `${x},${y}`),
      text: () =>
        all('keyDown')
          .map(({ value }) => value)
          .join(''),
      // Its source never changes, so the text is rightly reported as missing.
      showsText: false,
    };
  },
  'a Linux desktop': async () => {
    const { id, watchEvents } = await startDisplay();
    const events = await watchEvents();
    const all = (wanted) => events().filter(({ kind }) => kind === wanted);
    return {
      id,
      taps: () => all('ButtonRelease').map(({ x, y }) => `${x},${y}`),
      text: () =>
        all('KeyPress')
          .map(({ key }) => key)
          .join(''),
      presses: () => all('ButtonPress').length,
      isHeld: () => all('ButtonPress').length > all('ButtonRelease').length,
    };
  },
};
const needs = {
  'a browser tab': ['Chromium'],
  'a browser tab of ChromeDriver': ['Chromium', 'ChromeDriver'],
  'a Linux desktop': ['Xvfb, xev, xterm, xdotool, maim and xclip'],
};
const lackedBy = (kind) =>
  /Android|iPhone/.test(kind)
    ? { action: 'execute', script: 'return 1' }
    : { action: 'launch', package: 'Settings' };

for (const [kind, arrange] of Object.entries(kinds)) {
  describe.skipIf(lacks(`conformance of ${kind}`, ...(needs[kind] ?? [])))(kind, { timeout: 180_000 }, () => {
    const place = kind === 'an iPhone' ? { x: 300, y: 981 } : { x: 300, y: 380 };
    const tapped = [`${place.x},${place.y}`];

    it('declares what it has, shows its screen, and sends nothing that it lacks or after Stop', async () => {
      const setup = await rig();
      const bench = await arrange(setup);
      const { signal } = new AbortController();
      const device = await setup.services.devices.open(bench.id, signal);
      for (const [part, capability] of Object.entries(capabilityOfFeature))
        expect(device[part] !== undefined, part).toBe(device.capabilities.includes(capability));
      expect(setup.services.devices.describe(bench.id).capabilities).toEqual(device.capabilities);

      const screen = screenSchema.parse((await device.read(signal)).screen);
      const png = Buffer.from(await device.capture.screenshot(signal));
      expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([screen.width, screen.height]);
      expect(screen.elements.some(({ role }) => role === 'field')).toBe(device.capabilities.includes('tree'));

      const { act } = await setup.hand(bench.id);
      const refused = await act(lackedBy(kind));
      expect([refused.status, refused.error.code]).toEqual(['refused', 'NOT_SUPPORTED']);
      expect(refused.message).toContain(`${device.name} cannot do`);
      expect((await act({ action: 'tap', x: 9000, y: 5 })).error.code).toBe('TARGET_OFF_SCREEN');

      const after = AbortSignal.abort(stopped('Enough'));
      await expect(device.input.tap({ x: 1, y: 1 }, after)).rejects.toThrow('Enough');
      await expect(device.input.typeKeys('x', after)).rejects.toThrow('Enough');
      await act({ action: 'tap', ...place });
      expect(bench.taps()).toEqual(tapped);
    });

    it('carries a goal through, offering the model only what it can do, and saves it', async () => {
      const steps = [{ action: 'tap', ...place }, { action: 'type', text: 'ban' }, { action: 'done' }];
      const setup = await rig({ replies: steps, env: { VISION_MODE: 'off' } });
      const bench = await arrange(setup);
      const { outcome, run } = await setup.run('Write a word', { device: bench.id });
      expect([outcome, bench.taps(), bench.text()]).toEqual(['unverified', tapped, 'ban']);
      expect(run.timeline[1]).toMatchObject({
        result: { ok: bench.showsText ?? true },
        after: { image: expect.any(String) },
      });

      const { capabilities } = setup.services.devices.describe(bench.id);
      const [{ body }] = setup.model.requests;
      const system = body.messages[0].content;
      expect(system).toContain(`You operate ${/^an (Android|iPhone)/.exec(kind)?.[0] ?? 'a '}`);
      for (const name of actionNames.filter(
        (each) => commandActions.includes(each) && definitionOf(each).notOffered !== true,
      ))
        expect(
          body.tools.some((tool) => tool.function.name === name),
          name,
        ).toBe(supports(name, capabilities));
      expect(/\bindex\b/.test(system + JSON.stringify(body.tools))).toBe(capabilities.includes('tree'));
    });

    it('plays a composite, and lets go of its pointer at Stop', async () => {
      const first = [
        { action: 'tap', ...place },
        { action: 'wait', duration_ms: 50 },
        { action: 'type', text: 'ba' },
        { action: 'press', key: 'r' },
      ];
      const hold = [
        { action: 'down', x: place.x, y: place.y + 9 },
        { action: 'wait', duration_ms: /iPhone|fake/.test(kind) ? 50 : 50_000 },
        { action: 'up' },
      ];
      const setup = await rig({
        replies: [...[first, hold].map((steps) => ({ action: 'composite', steps })), { action: 'done' }],
        env: { VISION_MODE: 'off' },
      });
      const bench = await arrange(setup);
      const running = await setup.begin('Hold on', { device: bench.id });
      // Appium takes a gesture only whole, so no pointer is ever left down.
      if (!bench.isHeld) {
        await running.finished;
        return expect([bench.text(), bench.taps()[1]]).toEqual(['bar', `${place.x},${place.y + 9}`]);
      }
      await expect.poll(() => bench.presses() === 2 && bench.isHeld()).toBe(true);
      expect(bench.text()).toBe('bar');
      running.control.abort(stopped('Stopped by you.'));
      expect((await running.finished).outcome).toBe('stopped');
      await expect.poll(bench.isHeld).toBe(false);
    });
  });
}
