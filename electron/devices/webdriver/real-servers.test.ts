import { describe, expect, it, onTestFinished } from 'vitest';
import { screenText } from '#shared/screen/text';
import { breakableSite } from '../../../testing/mutations/broken-site';
import { lacks } from '../../../testing/requirements';
import { everythingIn } from '../../../testing/rig';
import {
  chromeCaps,
  saveDevice,
  startAppium,
  startChromeDriver,
  webDriverRig,
} from '../../../testing/webdriver';
import { IOS } from '../../../testing/webdriver-servers';
import { startSite } from '../../../testing/web-site';
import { diagnose } from '../../services/doctor';
import { ExplorationRun } from '../../runner/explore/exploration-run';
import { RunManager } from '../../runner/run-manager';

const { signal } = new AbortController();

it(
  'Appium keeps a session that is kept alive, and says which driver it lacks',
  { timeout: 240_000 },
  async () => {
    const appium = await startAppium();
    const { services, id, hand } = await webDriverRig(appium, {
      ...appium.caps,
      'appium:newCommandTimeout': 3,
    });
    const { look } = await hand(id);
    expect(screenText(await look())).toContain('button "Save"');
    const { session } = await services.devices.open(id, signal);
    const { open } = session;
    await new Promise((resolve) => setTimeout(resolve, 4000));
    await look();
    expect(session.open).toBe(open);
    await fetch(`${appium.address}/session/${open.id}`, { method: 'DELETE' });
    await expect(look()).rejects.toMatchObject({ code: 'SESSION_EXPIRED' });

    const iphone = await saveDevice(services, appium.address, IOS, { name: 'iPhone' });
    expect((await diagnose(services, iphone, signal)).at(-1)).toMatchObject({
      code: 'WEBDRIVER_NO_DRIVER',
      fix: expect.stringContaining('appium driver install xcuitest'),
    });
    await expect(saveDevice(services, `${appium.address}/wd/hub`, IOS)).rejects.toThrow(
      'not the address of a WebDriver server',
    );
  },
);

describe.skipIf(lacks('a browser through WebDriver', 'Chromium', 'ChromeDriver'))('ChromeDriver', () => {
  async function opened(pages, { args = [], ...options } = {}) {
    const site = await startSite(pages, { answerAfterMs: 1000 });
    onTestFinished(site.close);
    return { site, ...(await webDriverRig(await startChromeDriver(), chromeCaps(...args), options)) };
  }

  it('drives TodoMVC on a dense screen', { timeout: 180_000 }, async () => {
    const { url, close } = await breakableSite('todomvc');
    onTestFinished(close);
    const { play } = await opened({}, { args: ['--force-device-scale-factor=2'] });
    const add = (text) => `- inputText: ${text}\n- pressKey: Enter\n`;
    const steps = `- launchApp\n- tapOn: What needs to be done?\n${add('Milk')}${add('Bröd')}- tapOn: {css: .toggle}\n- tapOn: Active\n- assertVisible: Bröd\n- assertNotVisible: Milk\n- assertVisible: 1 item left`;
    expect(await play(`${url}examples/react/`, steps)).toMatchObject({
      outcome: 'passed',
      reason: expect.stringContaining('Every step ran'),
    });
  });

  it('fills in a form, waits for a slow answer, and keeps the password out of the run', async () => {
    const { run, site, home, id } = await opened({}, { env: { TAPWARDEN_SECRET_PW: 'hunter-2-é' } });
    const goal = `open ${site.url}, type "Zoë 你好" into Name, type "\${secret.PW}" into Password, tick Outside, tap Reserve, check that "Your table is booked" is visible`;
    expect((await run(goal, { device: id })).reason).toMatch(/passed/);
    expect(site.posts).toEqual([{ name: 'Zoë 你好', password: 'hunter-2-é', size: 'Two', outside: 'on' }]);
    expect(everythingIn(home)).not.toContain('hunter-2');
  });

  it('scrolls, reaches into a frame, follows a new tab, answers a dialog and runs a script', async () => {
    const { hand, id, site } = await opened({
      '/': `<div style="cursor: pointer" onclick="tell(prompt('Name it', ''))">Bin</div><iframe src="/inner"></iframe>
        <a href="/other" target="_blank">Elsewhere</a><div style="height: 1000px"></div><button onclick="tell('far')">Far down</button>`,
      '/inner': `<button onclick="tell('inner')">Framed</button>`,
      '/other': '<button onclick="window.close()">Leave</button>',
    });
    const { act } = await hand(id);
    await act({ action: 'open_url', url: site.url });
    for (const text of ['Framed', 'Bin']) await act({ action: 'tap', text });
    await act({ action: 'type', text: 'old' });
    for (const text of ['OK', 'Elsewhere', 'Leave'])
      expect((await act({ action: 'tap', text })).status, text).toBe('ok');
    await act({ action: 'find_and_tap', query: 'Far down' });
    expect(site.heard).toEqual(['inner', 'old', 'far']);
    expect((await act({ action: 'execute', script: 'await null; return { sum: 1 + 1 }' })).message).toBe(
      '{"sum":2}',
    );
    expect((await act({ action: 'execute', script: 'throw new Error("no")' })).error.code).toBe(
      'SCRIPT_FAILED',
    );
    expect((await act({ action: 'open_url', url: 'file:///etc/hostname' })).error.code).toBe('NOT_SUPPORTED');
  });

  it('explores a site without loading a page of another', async () => {
    const other = await startSite();
    onTestFinished(other.close);
    const { services, id, site } = await opened({
      '/': `<h1>Home</h1><button onclick="location = '${other.url}'">Partner</button> <button onclick="window.open('${other.url}')">Help</button> <a href="/about">About</a>`,
      '/about': '<h2>About us</h2><ul><li>One</ul>',
    });
    const request = { app: site.url, devices: [id], steps: 7, seed: 1 };
    const { screens, ending } = await (
      await ExplorationRun.open(new RunManager(services, { signal }), request, signal)
    ).run();
    expect([ending.outcome, screens.map(({ title }) => title), other.cookies]).toEqual([
      'unverified',
      ['Home', 'About us'],
      [],
    ]);
    expect(screens[0].skipped.map(({ words }) => words).sort()).toEqual(['Tap "Help"', 'Tap "Partner"']);
  });
});
