import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BROWSER_DEVICE } from '#shared/devices';
import { screenFindings } from '#shared/explore/findings';
import { exploreRig } from '../../../testing/exploring';
import { lacks } from '../../../testing/requirements';
import { startSite } from '../../../testing/web-site';
import { listenOnLoopback } from '../../system/loopback';

async function served(pages) {
  const site = await startSite(pages);
  onTestFinished(site.close);
  return site;
}

describe.skipIf(lacks('exploring sites', 'Chromium'))('on a site', { timeout: 240_000 }, () => {
  it('stays there whatever leads away, and finds blank pages and dead ends', async () => {
    const visits = [];
    const other = createServer((request, response) => response.end(void visits.push(request.url)));
    const away = `http://127.0.0.1:${await listenOnLoopback(other, 0)}/`;
    onTestFinished(() => void other.close());
    const site = await served({
      '/': `<h1>Home</h1><a href="${away}">Partner</a> <a href="mailto:a@example.com">Mail</a> <a href="/redirect?${away}">Offer</a>
        <a href="/blank">Empty</a> <a href="/end">Thanks</a>
        <p><button onclick="location = '${away}'">Leave</button> <button onclick="window.open('${away}')">Window</button>
        <button onclick="tell('deleted')">Delete all</button>`,
      '/end': '<h1>Thank you</h1>',
    });
    const exploration = await (
      await exploreRig()
    ).explore({ app: site.url, devices: [BROWSER_DEVICE], steps: 9 });
    expect([visits, site.heard]).toEqual([[], []]);
    const elsewhere = `Leads to another site (${new URL(away).host})`;
    expect(
      Object.fromEntries(exploration.screens[0].skipped.map(({ words, reason }) => [words, reason])),
    ).toEqual({
      ...Object.fromEntries(
        ['Partner', 'Offer', 'Leave', 'Window'].map((name) => [`Tap "${name}"`, elsewhere]),
      ),
      'Tap "Mail"': 'Opens another program (mailto:)',
      'Tap "Delete all"': 'May delete something ("delete")',
    });
    expect(
      screenFindings(exploration)
        .map(({ text }) => text)
        .sort(),
    ).toEqual(['Blank screen after Tap "Empty" on Home', 'Dead end: nothing leads away from Thank you']);
  });

  it('gives the shortest way to a page, also by a link that it has not tapped there', async () => {
    const menu = ['one', 'two', 'three'].map((name) => `<a href="/${name}">Page ${name}</a>`).join(' ');
    const pages = ['', 'one', 'two', 'three'].map((name) => [`/${name}`, `<h1>Title ${name}</h1>${menu}`]);
    const site = await served(Object.fromEntries(pages));
    const { screens } = await (
      await exploreRig()
    ).explore({ app: site.url, devices: [BROWSER_DEVICE], steps: 3 });
    expect(
      Object.fromEntries(screens.map(({ title, path }) => [title, path.map(({ words }) => words)])),
    ).toEqual({
      Title: [],
      ...Object.fromEntries(['one', 'two', 'three'].map((name) => [`Title ${name}`, [`Tap "Page ${name}"`]])),
    });
  });

  it("goes on past an error at each load, and saves a test for a script's request that gets a 500", async () => {
    const site = await served({
      '/': `<h1>Home</h1><button onclick="fetch('/500/7')">Refresh</button><script>throw Error('Refused token=abcdefgh')</script>`,
    });
    const { explore, playFile } = await exploreRig();
    const { crashes } = await explore({ app: site.url, devices: [BROWSER_DEVICE], steps: 1 });
    expect(crashes).toMatchObject([
      { crash: { headline: 'Error: Refused token=[masked]' }, path: [], reproductions: 3 },
      { crash: { headline: 'HTTP 500 at /500/7' }, path: ['Tap "Refresh"'], reproductions: 3 },
    ]);
    const text = readFileSync(crashes[1].flow, 'utf8');
    expect(text).toMatch(/failOnServerError: true\nexpectedErrors:/);
    expect(text).not.toContain('abcdefgh');
    // Without that key, a page may handle a failed request as it likes.
    writeFileSync(crashes[1].flow, text.replace('failOnServerError: true\n', ''));
    expect(await playFile(crashes[1].flow, { device: BROWSER_DEVICE })).toMatchObject({ outcome: 'passed' });
  });
});
