import { XMLParser } from 'fast-xml-parser';

// Another parser and other rules than the product's, so that a fault in those cannot hide itself.
const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  processEntities: false,
});
const NAMED = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const plain = (value = '') =>
  value
    .replace(/&#?(\w+);/g, (_, name) => NAMED[name] ?? String.fromCodePoint(Number(`0${name}`)))
    .replace(/\s+/g, ' ')
    .trim();

const attributesIn = (tags) =>
  tags.flatMap(({ ':@': attributes = {}, ...content }) => [
    attributes,
    ...attributesIn(Object.values(content).filter(Array.isArray).flat()),
  ]);

/**
 * Compares a dump with the text that a model gets of it. Each text, description and hint on the screen must stand
 * whole in the line of an element at its place. Each control must have a line of its own, whose index leads to its
 * bounds and which tells its state. Of `screen`, only its size and where each index leads are believed.
 */
export function lossesIn(xml: string, text: string, { width, height, elements }) {
  const lines = [...text.matchAll(/^ *\[(\d+)\](.*)$/gm)].map(([, index, rest]) => {
    const strings = /"(?:\\.|[^"\\])*"/g;
    return {
      bounds: elements.find((element) => element.index === Number(index)).bounds,
      said: (rest.match(strings) ?? []).map((string) => JSON.parse(string)),
      words: rest.replace(strings, '').split(' '),
    };
  });
  const free = new Set(lines);
  const tally = { labels: 0, controls: 0, lost: [] };

  for (const node of attributesIn(parser.parse(xml)).filter(({ bounds }) => bounds)) {
    const bounds = node.bounds.match(/-?\d+/g).map(Number);
    const [left, top, right, bottom] = bounds;
    if (Math.min(right, width) <= Math.max(left, 0) || Math.min(bottom, height) <= Math.max(top, 0)) continue;
    const around = lines.filter(
      ({ bounds: [l, t, r, b] }) => l <= left && t <= top && r >= right && b >= bottom,
    );

    const labels = [node.text, node['content-desc'], node.hint].map(plain).filter(Boolean);
    for (const label of labels) {
      tally.labels++;
      if (!around.some(({ said }) => said.some((string) => string.includes(label))))
        tally.lost.push(`label ${JSON.stringify(label)} at ${node.bounds}`);
    }

    const is = (flag) => node[flag] === 'true';
    const isField = /EditText$/.test(node.class);
    if (!isField && !['clickable', 'long-clickable', 'checkable', 'scrollable'].some(is)) continue;
    tally.controls++;
    const states = [
      isField && 'field',
      is('checkable') && (is('checked') ? 'on' : 'off'),
      node.enabled === 'false' && 'disabled',
      ...['focused', 'selected', 'password'].filter(is),
    ].filter(Boolean);
    const own = [...free].find(
      (line) => line.bounds.join() === bounds.join() && states.every((state) => line.words.includes(state)),
    );
    if (!free.delete(own)) tally.lost.push(`control ${node.class} at ${node.bounds}`);
  }
  return tally;
}
