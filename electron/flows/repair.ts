import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, stringify } from 'yaml';
import { newError } from '#shared/errors';
import type { Repair } from '#shared/flows/reports';
import { formatSelector, type Selector } from '#shared/flows/selector';
import { risksIn } from '#shared/policy/risky-words';
import { type Element, isControl, type Screen, shortId } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import type { ModelHelpers } from '../actions/prepare';
import { type FlowStep, isStepOf } from './parse/flow';
import { readFlowText, writeFlowText } from './parse/flow-file';
import type { Source } from './parse/source';
import type { NotFound } from './run/flow-actions';
import { expressionsIn } from './scripting/template';
import { matchesOf } from './selectors/match';
import {
  asPattern,
  type ElementFingerprint,
  leadsTo,
  likenessIn,
  likenessOf,
  namesOf,
} from './selectors/selector-generator';
import { likeness } from './selectors/similarity';

const LIKELY = 0.55;
const CLEAR_LEAD = 0.08;
/** In percent of the screen. A greater distance gives no score. */
const FAR = 25;

type Names = Pick<Selector, 'text' | 'id'>;

interface RepairCandidate {
  name: string;
  names: Names;
  score: number;
}

const isTouch = (step: FlowStep | undefined): boolean =>
  isStepOf(step, 'tapOn', 'doubleTapOn', 'longPressOn');

/** The YAML of the selector, wherever it has to change. A check has none: it says what must be true. */
function placesOf(step: FlowStep): { nodes: unknown[]; last: FlowStep } | undefined {
  const { source, node, next } = step;
  if (isTouch(step) || ('words' in step && step.words !== undefined)) return { nodes: [node], last: step };
  // Scrolling is a check too, unless it only leads up to a touch on the same element.
  const element = source.at(node, 'element');
  const leadsUp =
    isStepOf(step, 'scrollUntilVisible') &&
    isTouch(next) &&
    isDeepStrictEqual(source.valueOf(element), source.valueOf(next?.node));
  return leadsUp && next ? { nodes: [element, next.node], last: next } : undefined;
}

function scoreOf(
  element: Element,
  screen: Screen,
  { text, id }: Selector,
  recorded: ElementFingerprint | undefined,
): number {
  const wanted = [text, recorded?.label].flatMap((name) => name ?? []);
  const name = Math.max(
    likeness(shortId(id ?? ''), shortId(element.id)),
    ...namesOf(element).flatMap((own) => [...wanted, shortId(id ?? '')].map((old) => likeness(old, own))),
  );
  if (!recorded) return name;
  const { role, place } = likenessOf(element, screen);
  const nearness = Math.max(0, 1 - Math.hypot(place.x - recorded.place.x, place.y - recorded.place.y) / FAR);
  return Math.max(0.9 * name, 0.45 * name + 0.2 * Number(role === recorded.role) + 0.35 * nearness);
}

/** Names in the selector's own manner, where those lead to the element with the rest of the selector as it is. */
function namesFor(
  element: Element,
  screen: Screen,
  selector: Selector,
  byTextOnly: boolean,
): Names | undefined {
  const texts = namesOf(element).map((text) => ({ text: asPattern(text) }));
  const ids =
    element.id && !byTextOnly
      ? [{ id: asPattern(selector.id?.includes('/') ? element.id : shortId(element.id)) }]
      : [];
  const both = ids.flatMap((id) => texts.map((text) => ({ ...id, ...text })));
  const options =
    selector.id === undefined ? [...texts, ...ids] : selector.text === undefined ? [...ids, ...texts] : both;
  return options.find((names) =>
    leadsTo({ ...selector, text: undefined, id: undefined, ...names }, element, screen),
  );
}

function candidatesFor(
  { selector, screens }: NotFound,
  recorded: ElementFingerprint | undefined,
  byTextOnly: boolean,
): RepairCandidate[] {
  const oldRisks = risksIn([selector.text, selector.id?.replaceAll('_', ' '), recorded?.label].join(' ')).map(
    ([rule]) => rule,
  );
  const all = screens.flatMap((screen) =>
    screen.elements.flatMap((element) => {
      // Delete never replaces Save, however near it is.
      const isHarmless = risksIn(element.label).every(([rule]) => oldRisks.includes(rule));
      const mayDo =
        isHarmless &&
        (isControl(element) || recorded?.role === element.role || !screen.elements.some(isControl));
      const names = mayDo ? namesFor(element, screen, selector, byTextOnly) : undefined;
      return names
        ? { name: elementName(element), names, score: scoreOf(element, screen, selector, recorded) }
        : [];
    }),
  );
  all.sort((a, b) => b.score - a.score);
  return all.filter(
    ({ names }, position) => all.findIndex((other) => isDeepStrictEqual(other.names, names)) === position,
  );
}

/** The most likely replacement for a tap's target, as an edit for a person to accept. */
export async function proposeRepair(
  step: FlowStep,
  missing: NotFound,
  helpers: ModelHelpers | undefined,
  signal: AbortSignal,
): Promise<Repair | undefined> {
  const { source, line } = step;
  const { text, id } = missing.selector;
  const places = placesOf(step);
  if (
    !places ||
    (text ?? id) === undefined ||
    expressionsIn([step.args, 'words' in step && step.words]).length > 0
  )
    return undefined;
  // If it is there and only in another state or place, its name is not what has changed.
  if (missing.screens.some((screen) => matchesOf({ text, id }, screen).length > 0)) return undefined;

  const linesOf = (whole: string): string[] => whole.split('\n').slice(line - 1, places.last.lastLine);
  const before = linesOf(source.text);
  const recorded = likenessIn(before.join('\n'));
  const candidates = candidatesFor(missing, recorded, 'words' in step);
  const [best, second] = candidates;
  const isClear = best && best.score >= LIKELY && best.score - (second?.score ?? 0) >= CLEAR_LEAD;
  const gone = `${formatSelector({ text, id })}${recorded?.label && recorded.label !== text ? ` ("${recorded.label}")` : ''}`;
  const picked =
    isClear || !best
      ? undefined
      : await helpers?.pickControl(
          gone,
          candidates.map(({ name }) => name),
          signal,
        );
  const chosen = isClear ? best : candidates.find(({ name }) => name === picked);
  const edited = chosen && withNames(source, places.nodes, chosen.names);
  if (!chosen || edited === undefined || edited.split('\n').length !== source.text.split('\n').length)
    return undefined;
  const why = isClear
    ? `The most similar control${recorded ? ', by name, role and position,' : ''} is`
    : 'The model chose';
  return {
    file: source.file,
    line,
    before,
    after: linesOf(edited),
    reason: `There is no ${gone}. ${why} ${chosen.name}.`,
  };
}

/** The file's text with only these values replaced, so that its comments and layout stay. */
function withNames(source: Source, nodes: unknown[], names: Names): string | undefined {
  const entries = Object.entries(names);
  const written = (value: string): string =>
    /^[\p{L}][\p{L}\p{N} _.-]*$/u.test(value)
      ? stringify(value, { lineWidth: 0 }).trimEnd()
      : JSON.stringify(value);
  const edits = nodes.flatMap((node): [unknown, string][] => {
    if (isScalar(node))
      return [[node, names.text === undefined ? `{ id: ${written(names.id ?? '')} }` : written(names.text)]];
    if (!isMap(node)) return [];
    const pairs = node.items.filter(({ key }) => ['text', 'id'].includes(String(key)));
    return pairs.flatMap(({ key, value }) => {
      const [name = '', to = ''] = entries.find(([each]) => each === String(key)) ?? entries[0] ?? [];
      return [
        [key, name],
        [value, written(to)],
      ];
    });
  });
  if (edits.length < nodes.length) return undefined;
  return edits.reduceRight((text, [node, to]) => {
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    return text.slice(0, start) + to + text.slice(end);
  }, source.text);
}

export async function applyRepair({ file, line, before, after }: Repair): Promise<void> {
  const text = await readFlowText(file);
  const lines = text.split('\n');
  if (!isDeepStrictEqual(lines.splice(line - 1, before.length, ...after), before))
    throw newError.FILE_CHANGED(
      `${file} has changed at line ${line} since this repair was proposed.`,
      'Run the flow again.',
    );
  await writeFlowText(file, lines.join('\n'), text);
}
