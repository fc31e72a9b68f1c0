import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, stringify } from 'yaml';
import type { Repair } from '#shared/flows/reports';
import { formatSelector } from '#shared/flows/selector';
import type { Values } from '#shared/flows/values';
import { fingerprintIn, withFingerprint } from '#shared/selectors/fingerprint';
import { matchesOf } from '#shared/selectors/match';
import type { ModelHelpers } from '../../actions/prepare';
import { type FlowStep, isStepOf } from '../parse/flow';
import type { Source } from '../parse/source';
import type { NotFound } from '../run/flow-actions';
import { expressionsIn } from '../scripting/template';
import { anchorCandidates, type AnchorPath, anchorsIn, type Names, targetCandidates } from './candidates';

const LIKELY = 0.55;
const CLEAR_LEAD = 0.08;

const isTouch = (step: FlowStep | undefined): boolean =>
  isStepOf(step, 'tapOn', 'doubleTapOn', 'longPressOn');

/** The YAML of the selector, wherever it has to change. A check has none: it says what must be true. */
function placesOf(step: FlowStep): { nodes: unknown[]; first: FlowStep; last: FlowStep } | undefined {
  const { source, node, next, parent } = step;
  if (isTouch(step) || ('words' in step && step.words !== undefined)) {
    // A recorded tap on a switch repeats its selector in a condition, with the state that it leads to.
    const condition = parent?.steps?.length === 1 ? source.at(parent.node, 'when', 'notVisible') : undefined;
    const { checked, ...rest } = { ...(source.valueOf(condition) as Values | null) };
    const repeated = isDeepStrictEqual(rest, step.args)
      ? condition
      : isDeepStrictEqual(rest, { childOf: step.args }) && source.at(condition, 'childOf');
    return parent && checked !== undefined && repeated
      ? { nodes: [repeated, node], first: parent, last: step }
      : { nodes: [node], first: step, last: step };
  }
  // Scrolling is a check too, unless it only leads up to a touch on the same element.
  const element = source.at(node, 'element');
  const leadsUp =
    isStepOf(step, 'scrollUntilVisible') &&
    isTouch(next) &&
    isDeepStrictEqual(source.valueOf(element), source.valueOf(next?.node));
  return leadsUp && next ? { nodes: [element, next.node], first: step, last: next } : undefined;
}

/** The name that is no longer on the screen: the target's own, or that of one anchor. `paths` lead to it in the selector. */
function missingName({ selector, screens }: NotFound): { names: Names; paths: AnchorPath[] } | undefined {
  const isGone = (names: Names): boolean =>
    (names.text ?? names.id) !== undefined &&
    screens.every((screen) => matchesOf(names, screen).length === 0);
  const own = { text: selector.text, id: selector.id };
  if (isGone(own)) return { names: own, paths: [[]] };
  const anchors = anchorsIn(selector).filter(({ names }) => isGone(names));
  const { names } = anchors[0] ?? {};
  const isOne = names && anchors.every((each) => isDeepStrictEqual(each.names, names));
  return isOne ? { names, paths: anchors.map(({ path }) => path) } : undefined;
}

/** The most likely replacement for a tap's target or its anchor, as an edit for a person to accept. */
export async function proposeRepair(
  step: FlowStep,
  missing: NotFound,
  helpers: ModelHelpers | undefined,
  signal: AbortSignal,
): Promise<Repair | undefined> {
  const { source } = step;
  const places = placesOf(step);
  if (!places || expressionsIn([step.args, 'words' in step && step.words]).length > 0) return undefined;
  // If everything is there and only in another state or place, no name has changed.
  const { names, paths } = missingName(missing) ?? {};
  if (!names || !paths) return undefined;

  const { line } = places.first;
  const linesOf = (whole: string): string[] => whole.split('\n').slice(line - 1, places.last.lastLine);
  const before = linesOf(source.text);
  const recorded = fingerprintIn(before.join('\n'));
  const isAnchor = paths.some(({ length }) => length > 0);
  const candidates = isAnchor
    ? anchorCandidates(missing, paths, names, recorded)
    : targetCandidates(missing, recorded, 'words' in step);
  const [best, second] = candidates;
  const isClear = best && best.score >= LIKELY && best.score - (second?.score ?? 0) >= CLEAR_LEAD;
  const label = isAnchor ? undefined : recorded?.label;
  const gone = `${formatSelector(names)}${label && label !== names.text ? ` ("${label}")` : ''}`;
  const picked =
    isClear || !best
      ? undefined
      : await helpers?.pickControl(
          gone,
          candidates.map(({ name }) => name),
          signal,
        );
  const chosen = isClear ? best : candidates.find(({ name }) => name === picked);
  // A list of one item may be written without its brackets.
  const nodes = places.nodes.flatMap((node) =>
    paths.map((path) => source.at(node, ...path) ?? source.at(node, ...path.filter((key) => key !== 0))),
  );
  const edited = chosen && withNames(source, nodes, chosen.names);
  if (!chosen || edited === undefined || edited.split('\n').length !== source.text.split('\n').length)
    return undefined;
  const why = isClear
    ? `The most similar ${isAnchor ? 'name' : `control${recorded ? ', by name, role and position,' : ''}`} is`
    : 'The model chose';
  return {
    file: source.file,
    line,
    before,
    after: linesOf(edited).map((text) => withFingerprint(text, chosen.target)),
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
  return edits
    .map(([node, to]) => ({ range: (isNode(node) && node.range) || [], to }))
    .sort((a, b) => (b.range[0] ?? 0) - (a.range[0] ?? 0))
    .reduce((text, { range: [start, end], to }) => text.slice(0, start) + to + text.slice(end), source.text);
}
