import { describe, expect, it } from 'vitest';
import { parseDump } from '../../electron/devices/android/hierarchy/dump-parser';
import { readRecording } from '../../testing/recorded-app';
import { lacks } from '../../testing/requirements';
import { buildElements } from '../screen/elements';
import { plainNode } from '../screen/model';
import { changesSince, formatChanges } from './changes';
import { parseDuration } from './exploration';
import { CARD, layOut } from './map-layout';
import { isAmong, structureOf } from './structure';

const screenOf = (nodes, url?) => ({
  app: 'app',
  url,
  width: 1080,
  height: 1920,
  nodes,
  elements: buildElements(nodes, [0, 0, 1080, 1920]),
});

/** Each item is a line of the page: a text, `[a button]` or `> a row`. */
function page(items: string[], url?) {
  const nodes = items.map((item, line) =>
    plainNode({
      app: 'app',
      className: item.startsWith('[') ? 'Button' : 'TextView',
      text: item.replace(/^[[>] ?|]$/g, ''),
      flags: /^[[>]/.test(item) ? ['clickable'] : [],
      bounds: [0, line * 100, 500, line * 100 + 90],
    }),
  );
  return structureOf(screenOf(nodes, url));
}

describe('a screen', () => {
  it.each([
    ['a clock and a counter', ['Cart', '12:05', '[Cart (1)]'], ['Cart', '13:47', '[Cart (12)]']],
    ['another row', ['Lisbon', '> Tickets', '[Share]'], ['Oslo', '> Tickets', '[Share]']],
    ['more rows', ['Trips', '> Lisbon'], ['Trips', '> Oslo', '> Lima', '> Quito']],
    [
      'rows that are buttons',
      ['Trips', '[Lisbon]', '[Oslo]', '[Lima]'],
      ['Trips', '[Kyoto]', '[Perth]', '[Sofia]'],
    ],
    ['a button in each row', ['Cart', '[Remove]'], ['Cart', '[Remove]', '[Remove]', '[Remove]']],
  ])('stays the same with %s', (_, one, other) => expect(isAmong(page(one), [page(other)])).toBe(true));

  it.each([
    ['other buttons', ['Note', '[Save]'], ['Note', '[Edit]']],
    ['another menu', ['Profile', '> Name', '> Units'], ['Help', '> Questions', '> Contact']],
  ])('is another with %s', (_, one, other) => expect(isAmong(page(one), [page(other)])).toBe(false));

  it.each([
    ['/items/blue-mug', '/items/red-lamp?from=2', true],
    ['/items/12/edit', '/items/7/edit', true],
    ['/about', '/contact', false],
    ['/#/active', '/#/completed', false],
  ])('at %s and at %s is the same: %s', (one, other, isSame) => {
    const [a, b] = [one, other].map((path) => page(['Title', '> Home'], `http://site${path}`));
    expect(isAmong(a, [b])).toBe(isSame);
  });

  it.skipIf(lacks('structures of recorded screens', '../shared'))(
    "of a real app's 229 is one of a few",
    () => {
      const { screens, package: app } = readRecording('activity-launcher');
      const known = [];
      for (const { xml } of Object.values(screens).filter((screen) => screen.package === app)) {
        // It changes its language several times, and a menu in another language counts as another screen.
        const structure = { ...structureOf(screenOf(parseDump(Buffer.from(xml)).nodes)), menu: undefined };
        if (!isAmong(structure, known)) known.push(structure);
      }
      // The recording itself counts 11 layouts.
      expect(known.length).toBeGreaterThanOrEqual(5);
      expect(known.length).toBeLessThanOrEqual(15);
    },
  );
});

it('says what has changed since an earlier build, and does not call a missing crash fixed', () => {
  const screens = (...pages) =>
    pages.map((items, id) => ({ id, title: items[0], structures: [page(items)] }));
  const crash = (headline) => ({ signature: headline, crash: { kind: 'java', app: 'app', headline } });
  const earlier = {
    build: '1.0',
    screens: screens(['Home', '[Go]'], ['Cart', '[Pay]'], ['Old', '> A']),
    crashes: [crash('Gone')],
  };
  const now = {
    screens: screens(['Home', '[Go]'], ['Cart', '[Pay]', '[Gift]'], ['Fresh', '[Try]']),
    crashes: [crash('Came')],
  };
  const changes = changesSince(earlier, now);
  expect(changes).toMatchObject({ changedScreens: [1], newScreens: [2], newCrashes: ['Came'] });
  expect(formatChanges(changes)).toEqual([
    'Since 1.0: 1 new screen, 1 changed.',
    'Not reached this time: Old.',
    'Not seen this time: app crashed: Gone',
  ]);
});

it('gives every screen of a map its own place, also with cycles and unconnected screens', () => {
  const transitions = ['01', '02', '13', '30', '23', '54'].map(([from, to]) => ({
    from: +from,
    to: +to,
    words: '',
  }));
  const { places, width, height, arrows } = layOut({
    screens: [0, 1, 2, 3, 4, 5].map((id) => ({ id })),
    transitions,
  });
  expect(new Set(places.map(({ x, y }) => `${x} ${y}`)).size).toBe(6);
  expect(places.every(({ x, y }) => x + CARD.width <= width && y + CARD.height <= height)).toBe(true);
  expect(arrows.map(({ isMain }) => isMain)).toEqual([true, true, true, false, false, false]);
});

it('reads a duration as people write it', () => {
  expect(['8h', '1h 30m', '90MIN', '1.5h', '45s'].map(parseDuration)).toEqual(
    [8 * 3600, 5400, 5400, 5400, 45].map((s) => s * 1000),
  );
  expect(['', '8', '8 days', '0s', '169h', '-1h', '1h30'].map(parseDuration).filter(Boolean)).toEqual([]);
});
