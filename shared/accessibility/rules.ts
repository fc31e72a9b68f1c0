import { encloses, heightOf, overlaps, widthOf } from '../geometry';
import { type Screen, shortId } from '../screen/model';
import { quoted } from '../text';
import { type Control, controlsOf } from './controls';
import type { Violation, AccessibilityRule } from './findings';

const MIN_DP = 48;
const BASE_DENSITY = 160;
// These contain no other views, so no edge can hide their label.
const PLAIN_WIDGET = /(ImageButton|ImageView|Switch|CheckBox|RadioButton|SeekBar)$/;
const SPEAK_VALUES = ['field', 'slider', 'dropdown'];

const ANDROID_TERMS = {
  unit: 'dp',
  minimumSize: 'minWidth and minHeight',
  label: 'a contentDescription',
  fieldAdvice: 'Give it a hint, or point a label at it with labelFor.',
};
const WEB_TERMS = {
  unit: 'px',
  minimumSize: 'min-width and min-height',
  label: 'an aria-label',
  fieldAdvice: 'Give it a <label> or an aria-label.',
};

/** What is wrong on one screen. Sizes are judged only when the density is known. */
export function violationsOn(screen: Screen, density: number | undefined): Violation[] {
  const controls = controlsOf(screen);
  const terms = screen.url === undefined ? ANDROID_TERMS : WEB_TERMS;
  // Dumps gained the drawing order and the hint together. Without them, a field's hint cannot be seen.
  const tellsHints = screen.nodes.some(({ layer, hint }) => layer !== undefined || hint !== '');
  const unlabelled = controls.filter((control) => lacksLabel(control, tellsHints));
  const small = density ? controls.filter((control) => isTooSmall(control, density)) : [];
  return [
    ...grouped(unlabelled, ({ identity }) => identity).map((twins) =>
      fault('no-label', twins, `${nameOf(twins[0])} has no label`, labelAdvice(twins[0], terms)),
    ),
    ...grouped(small, ({ identity }) => identity).map((twins) => {
      const { width, height } = sizeInDp(twins[0], density ?? BASE_DENSITY);
      const advice = `Make it at least ${MIN_DP} × ${MIN_DP} ${terms.unit}, with padding or with ${terms.minimumSize}.`;
      return fault(
        'small-target',
        twins,
        `${nameOf(twins[0])} is ${width} × ${height} ${terms.unit}`,
        advice,
      );
    }),
    ...namesakesIn(controls).map((namesakes) => {
      const [{ spoken, node, identity }] = namesakes;
      const title = `${namesakes.length} controls are all called ${quoted(spoken)}`;
      const advice = `Give each ${terms.label} that says what it acts on, such as the name of its row.`;
      const isOneView = node.id !== '' && namesakes.every((other) => other.identity === identity);
      return fault(
        'duplicate-label',
        namesakes,
        title,
        advice,
        isOneView ? identity : `${node.app} ${spoken}`,
      );
    }),
  ];
}

type Some = [Control, ...Control[]];

function fault(
  rule: AccessibilityRule,
  controls: Some,
  title: string,
  advice: string,
  identity = controls[0].identity,
): Violation {
  const { app, className, id } = controls[0].node;
  const bounds = controls.map(({ node }) => node.bounds);
  return { key: `${rule} ${identity}`, rule, title, advice, app, className, id, bounds };
}

function grouped(controls: Control[], keyOf: (control: Control) => string): Some[] {
  const groups = new Map<string, Some>();
  for (const control of controls)
    if (!groups.get(keyOf(control))?.push(control)) groups.set(keyOf(control), [control]);
  return [...groups.values()];
}

function lacksLabel(
  { spoken, isGroup, inWeb, cut, owner, node, element }: Control,
  tellsHints: boolean,
): boolean {
  if (spoken || isGroup || inWeb) return false;
  if ((cut.width || cut.height) && !PLAIN_WIDGET.test(node.className)) return false;
  // A text beside a field or a slider may be tied to it by labelFor, which no tree shows.
  if (element.role === 'field') return tellsHints && element.caption === undefined;
  if (element.role === 'slider') return element.caption === undefined;
  const standsForOwner = owner && (element.role !== 'button' || encloses(node.bounds, owner.node.bounds));
  return !(standsForOwner && owner.spoken);
}

function labelAdvice({ element }: Control, terms: typeof WEB_TERMS): string {
  if (element.role === 'field') return terms.fieldAdvice;
  return element.role === 'button'
    ? `Give it ${terms.label} that says what it does.`
    : `Give it ${terms.label}, or make it one control with the text that explains it.`;
}

function sizeInDp({ node: { bounds } }: Control, density: number): { width: number; height: number } {
  const dp = (pixels: number): number => Math.round((pixels * BASE_DENSITY) / density);
  return { width: dp(widthOf(bounds)), height: dp(heightOf(bounds)) };
}

function isTooSmall(control: Control, density: number): boolean {
  const { cut, inWeb, isInline, owner, element } = control;
  const { width, height } = sizeInDp(control, density);
  // A control around it may take its touches. If that one is too small as well, it is the one to report.
  if (inWeb || isInline || owner || !element.touchable) return false;
  return (width < MIN_DP && !cut.width) || (height < MIN_DP && !cut.height);
}

function namesakesIn(controls: Control[]): Some[] {
  // A partly visible row has only some of its texts.
  const named = controls.filter(
    ({ spoken, element, cut, inWeb, node }) =>
      spoken &&
      !inWeb &&
      !SPEAK_VALUES.includes(element.role) &&
      (!cut.height || node.text || node.description),
  );
  return grouped(named, ({ spoken }) => spoken)
    .map(([first, ...others]): Some => [
      first,
      ...others.filter(({ node }) => !overlaps(node.bounds, first.node.bounds)),
    ])
    .filter((namesakes) => namesakes.length > 1);
}

function nameOf({ spoken, element: { role, caption, id, value } }: Control): string {
  const label = value ? '' : spoken;
  if (label) return `The ${quoted(label)} ${role}`;
  if (id) return `The ${role} #${shortId(id)}`;
  return caption ? `The ${role} near ${quoted(caption)}` : `A ${role}`;
}
