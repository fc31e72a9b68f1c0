import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createServices } from '../../electron/services/services';
import { screenText } from '#shared/screen/text';
import { behindRealAdb } from '../behind-adb';
import { lossesIn } from '../losses';
import { makeBare } from '../portals';
import { corpus, lacks } from '../requirements';
import { rig } from '../rig';
import { SERIAL } from '../test-phone';
import { median, verdict } from './figures';
import { startMobileMcp } from './mobile-mcp';

const read = (name) => readFileSync(path.join(corpus, 'screens', name));
const sum = (values) => values.reduce((total, value) => total + value, 0);

it.skipIf(lacks('tokens against mobile-mcp', 'adb', '../shared'))(
  "the text of real screens, against mobile-mcp's",
  async () => {
    const { device, env: ourEnv } = await rig();
    let shown;
    makeBare(device);
    device.answer(/^uiautomator '?dump/, () => shown.dump);
    device.answer(/^wm size$/, () => `Physical size: ${shown.size.join('x')}\n`);
    const { env, serial } = await behindRealAdb(device.services);
    const peer = await startMobileMcp(env);
    onTestFinished(peer.close);
    // Each screen is another phone's, and a connection remembers the size of the display.
    async function look() {
      const [{ devices }, { signal }] = [createServices(ourEnv), new AbortController()];
      const { screen } = await (await devices.open(SERIAL, signal)).read(signal);
      await devices.close();
      return screen;
    }

    const screens = [];
    for (const [name, facts] of Object.entries(JSON.parse(String(read('expected.json'))).files)) {
      const size = facts.screen.slice(2);
      shown = { dump: read(name), size: facts.rotation % 2 === 1 ? size.reverse() : size };
      const screen = await look();
      expect([screen.nodes.length, 0, 0, screen.width, screen.height], name).toEqual([
        facts.nodeCount,
        ...facts.screen,
      ]);
      const text = screenText(screen);
      // It fails on Appium's dialect, or gives only its heading. Neither is a reading of the screen.
      const listed = await peer
        .call('mobile_list_elements_on_screen', { device: serial })
        .catch(() => undefined);
      const theirs = listed?.text.includes('\n') ? countTokens(listed.text) : undefined;
      screens.push({ name, ours: countTokens(text), theirs, ...lossesIn(String(shown.dump), text, screen) });
    }

    const both = screens.filter(({ theirs }) => theirs !== undefined);
    const [ours, theirs] = ['ours', 'theirs'].map((tool) => both.map((screen) => screen[tool]));
    const share = sum(ours) / sum(theirs);
    const lost = screens.flatMap(({ name, lost }) => lost.map((loss) => `${name}: ${loss}`));
    const [labels, controls] = ['labels', 'controls'].map((kind) =>
      sum(screens.map((screen) => screen[kind])),
    );
    const rows = [
      {
        measure: `Tokens (o200k) over the ${both.length} screens that both read`,
        target: `a third of mobile-mcp ${peer.version}'s`,
        result: `${sum(ours)} of ${sum(theirs)}: ${(share * 100).toFixed(1)}%`,
        verdict: verdict(share <= 1 / 3),
      },
      {
        measure: `Lost, of ${labels} labels and ${controls} controls on all ${screens.length} screens`,
        target: 'none',
        result: String(lost.length),
        verdict: verdict(lost.length === 0),
      },
    ];
    console.table(rows);
    console.log(
      `The median screen: ${median(ours)} tokens against ${median(theirs)}.`,
      `Over a third: ${both.filter((screen) => screen.ours > screen.theirs / 3).length} screens.`,
      `mobile-mcp lists nothing for: ${screens.flatMap(({ name, theirs }) => (theirs ? [] : name)).join(', ')}.`,
    );
    expect(lost).toEqual([]);
    expect(rows.filter((row) => row.verdict !== 'met')).toEqual([]);
  },
  300_000,
);
