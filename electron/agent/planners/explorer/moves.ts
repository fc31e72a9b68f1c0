import type { Capability } from '#shared/capabilities';
import type { Screen } from '#shared/screen/model';
import { refOf, type Control } from './controls';
import { kindOf, valuesOf } from './field-values';
import type { Step } from './steps';

/** What the explorer chooses: one step, or several that belong together, such as filling a form and sending it. */
export interface MovePlan {
  steps: Step[];
  /** In steps. The explorer walks that much further for a move with no penalty. */
  penalty: number;
  /** The control of its last step, if the move does nothing else. */
  control?: Control;
}

const PENALTIES = {
  tap: 0,
  partOfRow: 0.75,
  row: 1.5,
  form: 1,
  // On a site, a link to a new address is sure to show something new.
  besideLinks: 3,
  down: 2,
  edgeValues: 8,
  enter: 3,
  otherButton: 7,
  up: 8,
  tapField: 9,
  back: 10,
  rotate: 10,
  longPress: 12,
  toggleThenButton: 12,
  right: 14,
  oneEdgeValue: 16,
};

const MIN_ROWS = 4;
const MAX_FIELDS = 12;
const MAX_COMBINED = 4;
const SENDS_FORM = /^(save|apply|search|done|ok|next|continue|add|create|go|check|sign in|log in)\b/i;

const tap = (control: Control): Step => ({ kind: 'tap', control: refOf(control) });

export const isField = ({ element }: Control): boolean => element.role === 'field';

/** A row may change its list for good, as by expanding. So a toolbar, and the first row's own buttons, come before it. */
function penaltyInApp(control: Control, controls: Control[]): number {
  const equal = controls.filter(({ group }) => group === control.group);
  if (equal.length < MIN_ROWS) return PENALTIES.tap;
  const isInRow = controls.some(({ element }) => element.index === control.element.parent);
  return isInRow && equal[0] === control ? PENALTIES.partOfRow : PENALTIES.row;
}

/** Everything that can be tried on a screen, before the policy has judged it. */
export function movesOn(
  screen: Screen,
  controls: Control[],
  capabilities: readonly Capability[],
): MovePlan[] {
  const usable = controls.filter((control) => !control.isDisabled && !isField(control));
  const [portrait, landscape] = ['portrait', 'landscape'] as const;
  const turns = screen.width > screen.height ? [portrait, landscape] : [landscape, portrait];
  const when = (applies: boolean, ...plans: MovePlan[]): MovePlan[] => (applies ? plans : []);
  return [
    ...usable.map((control) => ({
      steps: [tap(control)],
      penalty:
        screen.url === undefined
          ? penaltyInApp(control, usable)
          : control.link
            ? PENALTIES.tap
            : PENALTIES.besideLinks,
      control,
    })),
    // A field may open a picker or a search page.
    ...controls
      .filter((control) => !control.isDisabled && isField(control))
      .map((control) => ({ steps: [tap(control)], penalty: PENALTIES.tapField, control })),
    ...when(
      capabilities.includes('touch'),
      ...usable.map((control): MovePlan => ({
        steps: [{ kind: 'long_press', control: refOf(control) }],
        penalty: PENALTIES.longPress,
        control,
      })),
    ),
    ...when(
      screen.elements.some(({ scrollable }) => scrollable),
      ...(['down', 'up', 'right'] as const).map((direction): MovePlan => ({
        steps: [{ kind: 'scroll', direction }],
        penalty: PENALTIES[direction],
      })),
    ),
    ...when(capabilities.includes('history'), { steps: [{ kind: 'back' }], penalty: PENALTIES.back }),
    ...when(capabilities.includes('system'), {
      steps: turns.map((orientation) => ({ kind: 'rotate', orientation })),
      penalty: PENALTIES.rotate,
    }),
    ...formMoves(screen, controls),
    ...toggleMoves(usable),
  ];
}

/** A button may do something else while a toggle has its other state. */
function toggleMoves(controls: Control[]): MovePlan[] {
  const toggles = controls.filter(({ isOn }) => isOn !== undefined).slice(0, MAX_COMBINED);
  const buttons = controls.filter(
    ({ isButton, element }) => isButton && element.index > (toggles[0]?.element.index ?? 0),
  );
  return toggles.flatMap((toggle) =>
    buttons.slice(0, MAX_COMBINED).map((button) => ({
      steps: [{ kind: 'tap', control: refOf(toggle), turnsOn: !toggle.isOn }, tap(button)],
      penalty: PENALTIES.toggleThenButton,
    })),
  );
}

/** The ways to send a form, the most likely first. A disabled button may be enabled by the input. */
function endingsOf(fields: Control[], controls: Control[]): MovePlan[] {
  const buttons = controls.filter(({ isButton }) => isButton);
  const following = fields.map((field) => buttons.find(({ element }) => element.index > field.element.index));
  const named = buttons.filter(({ element }) => SENDS_FORM.test(element.label));
  const likely = [...named.filter((each) => following.includes(each)), ...following.reverse(), ...named];
  const endings = [...new Set(likely)]
    .flatMap((button) => button ?? [])
    .slice(0, MAX_COMBINED)
    .map((button, rank) => ({ steps: [tap(button)], penalty: rank * PENALTIES.otherButton }));
  const enter: MovePlan = {
    steps: [{ kind: 'enter' }],
    penalty: endings.length > 0 ? PENALTIES.enter + PENALTIES.otherButton : 0,
  };
  // A search may show its results while the text is typed.
  return endings.length > 0 ? [...endings, enter] : [enter, { steps: [], penalty: PENALTIES.enter }];
}

function fieldsAmong(controls: Control[]): Control[] {
  const all = controls.filter((control) => isField(control) && !control.isDisabled);
  const isPassword = ({ element }: Control): boolean => element.state.includes('password');
  // Two password fields set a password, after which the setup could no longer sign in.
  return all
    .filter((field) => !isPassword(field) || all.filter(isPassword).length === 1)
    .slice(0, MAX_FIELDS);
}

function formMoves(screen: Screen, controls: Control[]): MovePlan[] {
  const fields = fieldsAmong(controls);
  if (fields.length === 0) return [];
  const columns = fields.map((field) => ({ field, values: valuesOf(kindOf(field.element, screen)) }));
  /** `choose` gives the position of each field's value. A field with fewer values gets its ordinary one. */
  const filled = (choose: (field: Control) => number): Step[] =>
    columns.map(({ field, values }) => ({
      kind: 'type',
      control: refOf(field),
      text: values[choose(field)] ?? values[0] ?? '',
    }));
  const edges = (length: number): number[] => Array.from({ length: length - 1 }, (_, at) => at + 1);
  const together = edges(Math.max(...columns.map(({ values }) => values.length)));
  const inputs: MovePlan[] = [
    { steps: filled(() => 0), penalty: PENALTIES.form },
    ...together.map((edge) => ({ steps: filled(() => edge), penalty: PENALTIES.edgeValues })),
  ];
  // The check of one field may hide a crash that another field causes.
  const singly = columns.flatMap(({ field, values }) =>
    edges(values.length).map((edge) => ({
      steps: filled((each) => (each === field ? edge : 0)),
      penalty: PENALTIES.oneEdgeValue,
    })),
  );
  return endingsOf(fields, controls).flatMap((ending, rank) =>
    [...inputs, ...(rank === 0 && fields.length > 1 ? singly : [])].map(({ steps, penalty }) => ({
      steps: [...steps, ...ending.steps],
      penalty: penalty + ending.penalty,
    })),
  );
}

/** For a form whose button shows only after scrolling. `typing` fills its upper part, and the screen is the lower one. */
export function longFormMoves(
  typing: MovePlan[],
  scrolling: Step[],
  screen: Screen,
  controls: Control[],
): MovePlan[] {
  const button = controls.find(({ isButton, element }) => isButton && SENDS_FORM.test(element.label));
  return typing.flatMap(({ steps, penalty }) => {
    const filled = steps.flatMap((step) => ('control' in step ? step.control.key : []));
    const rest = fieldsAmong(controls).filter(({ key }) => !filled.includes(key));
    const ordinary = rest.map((field): Step => ({
      kind: 'type',
      control: refOf(field),
      text: valuesOf(kindOf(field.element, screen))[0] ?? '',
    }));
    return button
      ? { steps: [...steps, ...scrolling, ...ordinary, tap(button)], penalty: penalty - PENALTIES.enter }
      : [];
  });
}
