import { readdirSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { screenText } from '#shared/screen/text';
import { flowRig } from '../../../testing/flows';
import { lacks } from '../../../testing/requirements';
import { everythingIn, rig, tempFolder } from '../../../testing/rig';
import { startSite } from '../../../testing/web-site';
import { writeFiles } from '../../../testing/write-files';

async function opened(pages = {}, { site: options = {}, ...rest } = {}) {
  const [site, setup] = await Promise.all([startSite(pages, options), flowRig(rest)]);
  onTestFinished(site.close);
  const hand = await setup.hand('browser');
  const first = await hand.act({ action: 'open_url', url: site.url });
  return { ...setup, ...hand, site, screen: first.frame.screen };
}
const textOf = ({ frame }) => screenText(frame.screen);

it('says so when there is no browser', async () => {
  const { services } = await rig({ env: { CHROME_PATH: '/nowhere/chrome' } });
  await expect(services.devices.open('browser', AbortSignal.timeout(5000))).rejects.toThrow(
    'CHROME_PATH names',
  );
});

describe.skipIf(lacks('the browser device', 'Chromium'))('a browser tab', () => {
  it('lists a form from its accessibility tree, fills it in, and waits for a slow answer', async () => {
    const options = { site: { answerAfterMs: 1000 }, env: { TAPWARDEN_SECRET_PW: 'hunter-2-é' } };
    const { screen, run, site, home } = await opened({}, options);
    expect(
      screenText(screen)
        .split('\n')
        .slice(2)
        .map((line) => line.trim()),
    ).toMatchInlineSnapshot(`
      [
        "[1] "Book a table"",
        "[2] "Name"",
        "[3] field "Name" empty",
        "[4] "Password"",
        "[5] field "Password" empty password",
        "[6] "Party"",
        "[7] dropdown "Two · Party"",
        "[8] checkbox "Outside" off",
        "[9] button "Reserve"",
        "[10] button "Waiting list" disabled",
      ]
    `);
    const { outcome } = await run(
      'type "Zoë 你好" into Name, type "${secret.PW}" into Password, tap Two, tap Four, tick Outside, tap Reserve, check that "Your table is booked" is visible',
      { device: 'browser' },
    );
    expect(outcome).toBe('passed');
    expect(site.posts).toEqual([{ name: 'Zoë 你好', password: 'hunter-2-é', size: 'Four', outside: 'on' }]);
    expect(everythingIn(home)).not.toContain('hunter-2');
  });

  it('scrolls, reaches into a frame, follows a new tab, and shows a dialog as elements', async () => {
    const { act, site, screen } = await opened({
      '/': `<div style="cursor: pointer" onclick="tell(String(confirm('Delete it?')))" oncontextmenu="tell('menu')">Bin</div>
        <p hidden>Unseen</p><iframe src="/inner"></iframe><a href="/other" target="_blank">Elsewhere</a>
        <div style="height: 1000px"></div><button onclick="tell('far')">Far down</button>`,
      '/inner': `<button onclick="tell('inner')">Framed</button>`,
      '/other': '<button onclick="window.close()">Leave</button>',
    });
    expect(screenText(screen)).not.toMatch(/Unseen|Far down/);
    await act({ action: 'tap', text: 'Framed' });
    await act({ action: 'right_click', text: 'Bin' });
    expect(textOf(await act({ action: 'tap', text: 'Bin' }))).toContain('"Delete it?"');
    expect((await act({ action: 'execute', script: 'return 1' })).error.code).toBe('TARGET_COVERED');
    await act({ action: 'tap', text: 'Cancel' });
    await act({ action: 'tap', text: 'Elsewhere' });
    await expect.poll(async () => textOf(await act({ action: 'wait', duration_ms: 0 }))).toContain('Leave');
    await act({ action: 'tap', text: 'Leave' });
    expect((await act({ action: 'find_and_tap', query: 'Far down' })).status).toBe('ok');
    expect(site.heard).toEqual(['inner', 'menu', 'false', 'far']);
  });

  it('runs scripts only as a risky action, opens no file, and keeps the console', async () => {
    const script =
      'document.cookie = "seen=1"; console.error("oops"); await null; return { title: document.title }';
    const replies = [{ action: 'execute', script }, { action: 'done' }];
    const { act, run, site, playFile, home } = await opened({}, { replies });
    const asked = [];
    const decide = async ({ rule }) => ({ approved: asked.push(rule) > 0 });
    const ended = await run('Read the title', { device: 'browser', ask: 'risky', decide });
    expect(asked).toEqual(['JavaScript in a page']);
    expect(ended.run.timeline[0].result.message).toBe('{"title":"Booking"}');
    expect(everythingIn(ended.folder)).toContain('"tag":"console","text":"oops"');
    expect((await act({ action: 'execute', script: 'throw new Error("no")' })).error.code).toBe(
      'SCRIPT_FAILED',
    );
    for (const url of ['file:///etc/hostname', 'javascript:tell(1)', 'view-source:about:blank'])
      expect((await act({ action: 'open_url', url })).error.code).toBe('NOT_SUPPORTED');
    expect((await act({ action: 'press', key: 'volume_up' })).error.code).toBe('NOT_SUPPORTED');

    const flow = `- openLink: ${site.url}\n- execute: {script: 'document.cookie = "seen=2"'}\n- openLink: ${site.url}\n- runFlow: {when: {platform: web}, commands: [{open_url: {url: "${site.url}", fresh: true}}]}\n`;
    await playFile(writeFiles(home, { 'flow.yaml': `name: Cookies\n---\n${flow}` }), { device: 'browser' });
    expect(site.cookies).toEqual([undefined, undefined, 'seen=2', undefined]);
  });

  it('runs a goal from the command line, and leaves no profile behind', async () => {
    const [site, temporary] = [await startSite(), tempFolder()];
    onTestFinished(site.close);
    const { cli } = await rig({ env: { TMPDIR: temporary } });
    const goal = `open ${site.url}, type "Kiosk" into Name, tap Reserve`;
    const { stdout, stderr } = await cli(
      'run',
      goal,
      '-d',
      'browser',
      '--ask',
      'never',
      '--expect',
      'booked',
      '--json',
    );
    expect(JSON.parse(stdout).outcome, stderr).toBe('passed');
    expect(site.posts).toMatchObject([{ name: 'Kiosk' }]);
    expect(readdirSync(temporary)).toEqual([]);
  });
});
