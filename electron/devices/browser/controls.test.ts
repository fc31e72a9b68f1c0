import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseAction } from '#shared/actions/parse';
import { screenText } from '#shared/screen/text';
import { flowRig } from '../../../testing/flows';
import { lacks } from '../../../testing/requirements';
import { startSite } from '../../../testing/web-site';
import { chromeCaps, saveDevice, startChromeDriver } from '../../../testing/webdriver';
import { writeFiles } from '../../../testing/write-files';
import { confined } from '../../actions/host-files';
import { RunManager } from '../../runner/run-manager';
import { flowOfRun } from '../../services/saved-flows';

const icon = (name) =>
  `<i aria-hidden="${name === 'trash'}" class="fa fa-${name}" style="display: inline-block; width: 16px; height: 16px; cursor: pointer"></i>`;
const row = (name) => `<div><div>${name}</div><div>In stock ${icon('pen')}${icon('trash')}</div></div>`;
const READING = `<body onclick="0">
<p>Read the <span style="cursor: pointer">terms</span> and <a href="#" aria-current="page">rules</a> first.</p>
${row('Milk')}${row('Bread')}
<ul onclick="0"><li>First<li>Second</ul>
<table><tr><td></td><td onclick="0"><a href="#">1</a><tr><td>Total<td>12</table>
<details><summary>More</summary></details><button aria-expanded="true" aria-haspopup="menu">File</button>
<input aria-label="Code" readonly value=" a  b "><input type="range" aria-label="Volume" max="11" step="0.1" value="0.3">
<div><input><br>From</div><div><input><br>To</div>`;
const LISTED = `[1] "Read the terms and rules first."
[2] button "terms"
[3] button "rules" current
[4] "Milk"
[5] "In stock"
[6] button icon "pen" near "Milk"
[7] button icon "trash" near "Milk"
[8] "Bread"
[9] "In stock"
[10] button icon "pen" near "Bread"
[11] button icon "trash" near "Bread"
[12] "First"
[13] "Second"
| | [14] button "1" |
| [15] "Total" | [16] "12" |
[17] button "More" collapsed
[18] button "File" expanded has-popup
[19] field "Code" = " a  b " read-only
[20] slider "Volume" = "0.3" min 0 max 11
[21] field near "From" empty
[22] "From"
[23] field near "To" empty
[24] "To"`;

const ACTING = `<button disabled onpointerenter="tell('hover')">Help</button>
<button onclick="tell('shift ' + event.shiftKey)">Pick</button>
<input aria-label="Digit" autofocus oninput="tell('digit ' + value)">
<input type="range" aria-label="Volume" max="500" onchange="volume = value">
<p draggable="true" style="width: 90px">Card</p>
<p ondragover="return false" ondrop="tell('drop at ' + volume)">Done</p>
<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: send }).click()">Attach</button>
<a download="../.report.txt" href="data:text/plain,figures">Export</a>
<script>const send = async ({ target: { files: [file] } }) => tell([file.name, file.type, await file.text()].join(' '))</script>`;
const HEARD = ['digit 9', 'hover', 'shift true', 'drop at 123', 'note.txt text/plain hello'];

const FRAMED = `<button style="margin: 30px" onclick="tell('framed')">Pay</button>
<select aria-label="Month" onchange="tell(value)"><option>May<option>June</select>`;
// The same server under another name is another site.
const FRAMING = `<p>Before</p><iframe style="margin-left: 200px; border: 20px solid"></iframe><p>After</p>
<script>document.querySelector('iframe').src = 'http://localhost:' + location.port + '/framed'</script>`;

let chromeDriver;
afterAll(() => chromeDriver?.then(({ close }) => close()));

const { signal } = new AbortController();
const listOf = (screen) => screenText(screen).split('\n').slice(2).join('\n');

async function start() {
  const [site, rig] = await Promise.all([
    startSite({ '/': ACTING, '/reading': READING, '/framed': FRAMED, '/framing': FRAMING }),
    flowRig(),
  ]);
  onTestFinished(site.close);
  writeFiles(rig.home, { 'note.txt': 'hello' });
  /** Without the gate, which would wait for each screen to settle. */
  async function open(id, page, listed) {
    const device = await rig.services.devices.open(id, signal);
    await device.links.open(site.url + page, {}, signal);
    let screen;
    await expect
      .poll(async () => listOf(({ screen } = await device.read(signal)).screen), { timeout: 8000 })
      .toBe(listed);
    return { device, nodeOf: (index) => screen.nodes[screen.elements[index - 1].node] };
  }
  async function useFrame(id) {
    const { device, nodeOf } = await open(
      id,
      'framing',
      '[1] "Before"\n[2] web "Frame"\n [3] button "Pay"\n [4] dropdown "May · Month"\n[5] "After"',
    );
    const [left, top] = nodeOf(3).bounds;
    const reach = () => device.reach(nodeOf(3), { x: left + 3, y: top + 3 }, signal);
    await device.input.tap(await reach(), signal);
    await expect.poll(() => site.heard).toEqual(['framed']);
    await device.choices.choose(nodeOf(4), 'June', signal);
    await expect.poll(() => site.heard).toEqual(['framed', 'June']);
    site.heard.length = 0;
    return { device, reach };
  }
  return { ...rig, site, open, useFrame };
}

describe.skipIf(lacks('the browser device', 'Chromium', 'ChromeDriver'))('controls of a page', () => {
  it('are listed and used in the built-in browser, and its recording replays through WebDriver', async () => {
    const [{ services, home, site, open, useFrame, playFile }, driver] = await Promise.all([
      start(),
      (chromeDriver = startChromeDriver()),
    ]);
    await open('browser', 'reading', LISTED);
    const { device, reach } = await useFrame('browser');
    await device.scripts.run(
      `document.body.append(Object.assign(document.createElement('div'), { style: 'position: fixed; inset: 0' }))`,
      signal,
    );
    await expect(reach()).rejects.toMatchObject({ code: 'TARGET_COVERED' });

    const { manual } = new RunManager(services, { signal });
    const host = { resolve: (given) => confined(given, home) };
    let seen;
    async function act(action) {
      const result = await manual.act('browser', { action: parseAction(action), seen, host });
      seen = result.frame;
      return result.message;
    }
    const index = (text) => seen.screen.elements.find(({ texts }) => texts.includes(text)).index;
    await act({ action: 'open_url', url: site.url });
    await act({ action: 'press', key: '9' });
    await act({ action: 'hover', index: index('Help') });
    await act({ action: 'tap', index: index('Pick'), modifiers: 'shift' });
    expect(await act({ action: 'set_slider', index: index('Volume'), value: 501 })).toContain(
      'from 0 to 500',
    );
    expect(await act({ action: 'set_slider', index: index('Volume'), value: 123 })).toContain('now at 123.');
    await act({ action: 'drag_and_drop', index: index('Card'), to_index: index('Done') });
    expect(await act({ action: 'upload', text: 'Attach', local: '../note.txt' })).toContain('is outside it');
    await act({ action: 'upload', index: index('Attach'), local: 'note.txt' });
    await expect.poll(() => site.heard).toEqual(HEARD);
    const { text } = await flowOfRun(services, await manual.end('browser'), {});
    expect(text).not.toMatch(/index|FRAGILE/);

    for (let times = 0; times < 2; times++)
      await act({ action: 'download', text: 'Export', local: 'saved/' });
    const downloads = await flowOfRun(services, await manual.end('browser'), {});
    await playFile(writeFiles(home, { 'replay/flow.yaml': downloads.text }), { device: 'browser' });
    for (const saved of ['saved', 'replay/saved'].map((folder) => path.join(home, folder)))
      expect(
        readdirSync(saved).map((name) => [name[0] === '.', readFileSync(path.join(saved, name), 'utf8')]),
      ).toEqual(Array(2).fill([false, 'figures']));

    site.heard.length = 0;
    const other = await saveDevice(services, driver.address, chromeCaps());
    const { reason } = await playFile(writeFiles(home, { 'flow.yaml': text }), { device: other });
    await expect.poll(() => site.heard, { message: reason, timeout: 5000 }).toEqual(HEARD);
    site.heard.length = 0;
    await open(other, 'reading', LISTED);
    await useFrame(other);
  });
});
