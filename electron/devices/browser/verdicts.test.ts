import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { flowRig } from '../../../testing/flows';
import { lacks } from '../../../testing/requirements';
import { startSite } from '../../../testing/web-site';
import { chromeCaps, saveDevice, startChromeDriver } from '../../../testing/webdriver';
import { writeFiles } from '../../../testing/write-files';

let chromeDriver;
afterAll(() => chromeDriver?.then(({ close }) => close()));

const browsers = {
  'the built-in browser': async () => 'browser',
  ChromeDriver: async ({ services }) =>
    saveDevice(services, (await (chromeDriver ??= startChromeDriver())).address, chromeCaps()),
};

async function openOn(browser, html) {
  const [site, rig] = await Promise.all([startSite({ '/': html }), flowRig()]);
  onTestFinished(site.close);
  const device = await browsers[browser](rig);
  const play = (steps, header = 'name: Page') =>
    rig.playFile(
      writeFiles(rig.home, { 'flow.yaml': `${header}\n---\n- openLink: ${site.url}\n${steps}\n` }),
      { device, timeoutMs: 500 },
    );
  return { ...rig, site, play, device };
}
const passes = async (played) => expect((await played).reason).toMatch(/^Every step ran[^,]*$/);
const fails = async (played, why) =>
  expect(await played).toMatchObject({ outcome: 'failed', reason: expect.stringContaining(why) });
const each = (command, texts) => texts.map((text) => `- ${command}: ${JSON.stringify(text)}`).join('\n');

describe.skipIf(lacks('the browser device', 'Chromium', 'ChromeDriver')).each(Object.keys(browsers))(
  'in %s',
  (browser) => {
    const on = (html) => openOn(browser, html);

    it('text is matched across inline tags, and by its parts', async () => {
      const { play, run, site, device } = await on(
        '<p>Error: <b>card <i>de</i>clined</b></p><p>See <a href="#">terms</a>.</p><div>One</div><div>Two</div>',
      );
      await passes(
        play(
          `${each('assertVisible', ['Error: card declined', 'Error:', 'See terms.', 'terms'])}\n- assertNotVisible: One.?Two`,
        ),
      );
      await fails(play('- assertNotVisible: "Error: card declined"'), 'still on the screen');
      await fails(
        run(`open ${site.url}`, { device, checks: [{ text: 'card declined', is: 'not visible' }] }),
        'is on the screen',
      );
    });

    it('drawn text is matched, whatever a screen reader would say', async () => {
      const { play, site } = await on(
        `<a href="#" onclick="tell('card')"><h2>Order 7</h2><p>Payment failed</p></a><button aria-label="Close">Expired</button><p aria-hidden="true">Unspoken</p>`,
      );
      for (const text of ['Payment failed', 'Expired', 'Unspoken'])
        await fails(play(`- assertNotVisible: ${text}`), 'still on the screen');
      await passes(play('- tapOn: Payment failed'));
      expect(site.heard).toEqual(['card']);
    });

    it('text is read behind a modal dialog, in an inert part, and under aria-hidden in a frame', async () => {
      const { play, site } =
        await on(`<p>Error: <b>card declined</b></p><button onclick="tell('pay')">Pay</button>
      <dialog id="d"><p inert>Frozen</p><iframe srcdoc="<p aria-hidden='true'>Framed</p><p style='margin-top: 900px' aria-hidden='true'>Below</p>"></iframe></dialog>
      <script>d.showModal()</script>`);
      for (const text of ['"Error: card declined"', 'Frozen', 'Framed'])
        await fails(play(`- assertNotVisible: ${text}`), 'still on the screen');
      await passes(play('- assertNotVisible: Below'));
      await fails(play('- tapOn: Pay'), 'covered');
      expect(site.heard).toEqual([]);
    });

    it('the flows of an ordered sequence share one profile, and the next flow gets a fresh one', async () => {
      const { site, home, cli, device } = await on(
        `<script>localStorage.visits = Number(localStorage.visits ?? 0) + 1; document.write('Visit ' + localStorage.visits)</script>`,
      );
      const flow = (name, visit) =>
        `name: ${name}\n---\n- openLink: ${site.url}\n- assertVisible: Visit ${visit}\n`;
      writeFiles(home, {
        'suite/config.yaml': 'executionOrder:\n  flowsOrder: [a, b]\n',
        'suite/a.yaml': flow('a', 1),
        'suite/b.yaml': flow('b', 2),
        'suite/c.yaml': flow('c', 1),
      });
      const { stdout } = await cli('test', 'suite', '-d', device, '--json', '--timeout', '500');
      expect(JSON.parse(stdout).counts).toMatchObject({ passed: 3, failed: 0 });
    });

    it('a button that shows under the pointer is no reaction, so a late error is still found', async () => {
      const { play } = await on(`<style>div:not(:hover) .more { display: none }</style><p id="out">Cart</p>
      <div><button onclick="setTimeout(() => (out.textContent = 'Declined'), 2000)">Buy</button><button class="more">More</button></div>`);
      await fails(play('- tapOn: Buy\n- assertNotVisible: Declined'), 'reacted late');
    });

    it('what a person cannot see is not visible, and a restyled check box still is', async () => {
      const { play, site } = await on(`<title>Title</title><h1>Page</h1>
      <div style="opacity: 0"><p>Faded</p></div>
      <p style="position: absolute; clip: rect(0, 0, 0, 0)">Clipped</p>
      <p style="width: 1px; height: 1px; overflow: hidden">Tiny</p>
      <p style="clip-path: inset(50%)">Cut</p>
      <div style="position: relative; overflow: hidden; height: 20px"><p style="position: absolute; top: 50px">Outside</p></div>
      <div style="overflow: hidden; height: 0"><p style="position: fixed; bottom: 0">Floating</p></div>
      <input type="checkbox" id="a" style="position: absolute; clip: rect(0, 0, 0, 0)" onchange="tell('a')"><label for="a">Gift</label>
      <input type="checkbox" aria-label="Done" style="opacity: 0" onchange="tell('b')">`);
      await passes(
        play(`${each('assertNotVisible', ['Title', 'Faded', 'Clipped', 'Tiny', 'Cut', 'Outside'])}
- assertVisible: Floating\n- tapOn: Gift\n- tapOn: Done\n- assertVisible: {text: Gift, checked: true}`),
      );
      expect(site.heard).toEqual(['a', 'b']);
    });

    it('a covered target is not clicked, and a partly covered one is clicked where it is free', async () => {
      const cover = (css) =>
        `<div class="backdrop" onclick="tell('cover')" style="position: fixed; z-index: 1; left: 0; ${css}"></div>`;
      const { play, site } =
        await on(`${cover('top: 0; width: 100%; height: 100px')}${cover('top: 200px; width: 150px; height: 100px')}
      <button onclick="tell('pay')">Pay</button> <span onclick="tell('text')">Some <b>text</b></span>
      <button onclick="tell('wide')" style="position: fixed; top: 220px; left: 0; width: 200px">Wide</button>`);
      for (const target of ['Pay', 'text', '{text: Pay, point: "50%,50%"}'])
        await fails(play(`- tapOn: ${target}`), 'covered by "div.backdrop"');
      await passes(play('- tapOn: Wide'));
      expect(site.heard).toEqual(['wide']);
    });

    it('numbers, dates and times are typed, and a label leads to its control', async () => {
      const field = (name, type) =>
        `<p><label for="${name}">${name}:</label> <input id="${name}" name="${name}" type="${type}" step="any">`;
      const { play, run, site, device } =
        await on(`<form method="post">${field('Price', 'number')}${field('Day', 'date')}${field('Hour', 'time')}
      <p><label for="s">Size:</label> <select id="s" name="Size"><option>Small<option>Large</select> <button>Save</button></form>`);
      const values = { Price: '12.50', Day: '2026-03-04', Hour: '14:30' };
      const typing = Object.entries(values).map(
        ([name, value]) => `- tapOn: "${name}:"\n- inputText: "${value}"\n`,
      );
      await passes(play(`${typing.join('')}- tapOn: "Size:"\n- tapOn: Large\n- tapOn: Save`));
      await fails(play('- select_option: {id: s, option: Huge}'), 'It has "Small", "Large"');
      await passes(play('- select_option: {id: s, option: Large}\n- assertVisible: Large'));
      const goal = Object.entries(values).map(([name, value]) => `type "${value}" into ${name}`);
      await run(`open ${site.url}, ${goal.join(', ')}, tap Save`, { device });
      expect(site.posts).toEqual([
        { ...values, Size: 'Large' },
        { ...values, Size: 'Small' },
      ]);
    });

    it('an uncaught error and a status of 500 are crashes, unless the flow expects them', async () => {
      const { play } = await on(
        `<button onclick="missing()">Throw</button><button onclick="Promise.reject(new Error('no'))">Reject</button><a href="/500?card=1">Broken</a>`,
      );
      await fails(play('- tapOn: Throw'), 'threw an uncaught error: ReferenceError: missing is not defined');
      await fails(play('- tapOn: Reject'), 'Error: no');
      expect((await play('- tapOn: Broken')).crash).toMatchObject({
        kind: 'http',
        headline: 'HTTP 500 at /500',
      });
      const header = 'expectedErrors: ["ReferenceError: .*", HTTP 500 at /500]';
      await passes(play('- tapOn: Throw\n- tapOn: Broken', header));
      await fails(play('- tapOn: Reject', header), 'Error: no');
    });

    it('an error while the first page loads is a crash', async () => {
      await fails(
        (await on('<p>Hello</p><script>null.x</script>')).play('- assertVisible: Hello'),
        'TypeError',
      );
    });

    it('a css selector finds what is visible, with or without text', async () => {
      const { play, site, playFile, home } =
        await on(`<div class="spinner" style="width: 9px; height: 9px"></div><div class="gone" hidden>x</div>
      <span class="count"><b>2</b> left</span><button class="b" onclick="tell('first')">Go</button><button class="b" onclick="tell('second')">Go</button>`);
      await passes(
        play(
          '- assertVisible: {css: .count, text: 2 left}\n- assertNotVisible: {css: .gone}\n- tapOn: {css: button.b, index: 1}',
        ),
      );
      expect(site.heard).toEqual(['second']);
      await fails(play('- assertNotVisible: {css: .spinner}'), 'css ".spinner" is still on the screen');
      expect(await play('- assertNotVisible: {css: "a["}')).toMatchObject({
        outcome: 'error',
        reason: expect.stringContaining('not a CSS selector'),
      });
      const onPhone = await playFile(
        writeFiles(home, { 'b.yaml': 'name: B\n---\n- assertNotVisible: {css: a}' }),
      );
      expect(onPhone.problem.code).toBe('NOT_SUPPORTED');
    });
  },
);
