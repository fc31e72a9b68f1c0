import { createCanvas, loadImage } from '@napi-rs/canvas';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseDump, screenOfDump } from '../../electron/devices/android/hierarchy/dump-parser';
import { megabytes } from '#shared/text';
import { corpus, lacks } from '../requirements';
import { beginRun, emptyCore, exported } from '../written-run';

const [STEPS, LINES_A_STEP, TARGET_BYTES] = [200, 300, 15e6];
const screens = path.join(corpus, 'screens');

it.skipIf(lacks('the size of a report', '../shared'))(
  'the HTML report of 200 steps is under 15 MB',
  { timeout: 600_000 },
  async () => {
    const real = await Promise.all(
      readdirSync(screens)
        .filter((name) => name.endsWith('.png'))
        .map(async (name) => ({
          picture: await loadImage(readFileSync(path.join(screens, name))),
          screen: screenOfDump(parseDump(readFileSync(path.join(screens, name.replace(/png$/, 'xml'))))),
        })),
    );
    let stored = 0;
    /** A real screenshot at its own size, scrolled round by a different amount each time. */
    async function frame(number: number) {
      const { picture, screen } = real[number % real.length];
      const canvas = createCanvas(picture.width, picture.height);
      for (const top of [0, picture.height]) canvas.getContext('2d').drawImage(picture, 0, top - number * 3);
      const image = await canvas.encode('png');
      stored += image.length;
      return { screen, image };
    }

    const services = emptyCore();
    const run = await beginRun(services, {}, await frame(0));
    for (let step = 1; step <= STEPS; step++) {
      const log = Array.from({ length: LINES_A_STEP }, (_, line) => ({
        level: 'DDIIWE'[line % 6],
        text: `Request ${step}-${line} to /api/v2/products?page=${line} finished with status 200 after ${line * 7} ms`,
      }));
      const think = 'The list does not show the product yet, and the button below should lead to it. '.repeat(
        3,
      );
      await run.step({
        proposed: { think },
        finished: { path: [{ x: 300, y: 900 }] },
        after: await frame(step),
        log,
      });
    }
    const id = await run.end();

    const began = performance.now();
    const html = readFileSync((await exported(services, id, 'html')).file);
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    console.log(
      `${megabytes(stored)} of screenshots gave a report of ${megabytes(html.length)} in ${seconds} s`,
    );
    expect(html.toString().match(/;base64,/g)).toHaveLength(STEPS + 1);
    expect(html.length).toBeLessThan(TARGET_BYTES);
  },
);
