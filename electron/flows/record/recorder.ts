import { isDeepStrictEqual } from 'node:util';
import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { keyOf } from '#shared/actions/keys';
import { parseDeviceAction } from '#shared/actions/parse';
import { BY_POINT, eraseLines, scrollTo, touchLine } from '#shared/flows/element-steps';
import { maestroKeys } from '#shared/flows/maestro-keys';
import type { Selector } from '#shared/flows/selector';
import { isValues } from '#shared/flows/values';
import { compact, type Line } from '#shared/flows/yaml-writer';
import { centreOf, type Point } from '#shared/geometry';
import { type Step, takenOf } from '#shared/runs/fold';
import { isHomeScreen } from '#shared/screen/system-apps';
import { elementAt, focusedField } from '#shared/screen/find';
import { type Element, isOnlyPixels, keyboardCovers, type Screen } from '#shared/screen/model';
import { isContainer } from '#shared/screen/node-traits';
import { secretNameFor } from '#shared/secret-references';
import { asPattern } from '#shared/selectors/literals';
import { nodesAbove } from '#shared/selectors/match';
import { pointOf, selectorFor, sharesOf } from '#shared/selectors/selector-generator';
import { escapeRegExp, quoted } from '#shared/text';
import type { GoalInstruction } from '../../agent/planners/literal/instructions';
import { PASSWORD_DOTS } from '../../session/step-text';
import { AppStarts, type StartOptions } from './app-starts';
import { PendingScrolls } from './pending-scrolls';
import { lineOf } from './recorded-actions';
import type { CheckLine } from './recorded-checks';
import { type TargetedAction, targetedLine } from './targeted-actions';
import { TypedText } from './typed-text';

/** A smaller screen may not show what is further down than this. */
const LOW_ON_SCREEN = 0.5;
/** They have no target, but they depend on the page. */
const KEYS = ['back', 'enter', 'press'];
const touches = {
  tap: 'tapOn',
  submit_message: 'tapOn',
  double_tap: 'doubleTapOn',
  long_press: 'longPressOn',
};

const USES_POSITION = 'A step uses a position, and may miss on another screen size. It is marked FRAGILE.';
const STAYS_SIGNED_IN =
  "It signs in. If the app stays signed in, the test finds no such page unless it begins by erasing the app's data.";

export interface RecorderOptions extends StartOptions {
  /** Also scroll to elements that a smaller screen may not show. */
  smallerScreens?: boolean;
}

/** Turns a run's steps and checks into a flow's commands. */
export class Recorder {
  readonly lines: Line[] = [];
  readonly warnings = new Set<string>();
  hasCheck = false;
  readonly starts: AppStarts;
  private readonly scrolls = new PendingScrolls();
  /** The text of the last line, while more typing can join it. */
  private typing?: TypedText;
  /** The field that the flow has tapped last. */
  private tappedField?: string;

  constructor(private readonly options: RecorderOptions) {
    const { lines, warnings, scrolls } = this;
    this.starts = new AppStarts({ lines, warnings, scrolls, add: (line) => this.add(line) }, options);
  }

  step(step: Step, screen: Screen, after: Screen, isOptional: boolean): void {
    const taken = takenOf(step);
    // A part of a secret is kept with no text, and the step that completes the secret has its reference.
    if (taken.action.action === 'type' && taken.action.text === '') return;
    const action = parseDeviceAction(taken.action);
    const [from, to] = step.result?.path ?? [];
    const index = taken.target?.index;
    const aimedAt = taken.target && centreOf(taken.target.bounds);
    const element = index === undefined ? aimedAt && elementAt(screen, aimedAt) : screen.elements[index - 1];
    const isOnHomeScreen = isHomeScreen(screen.app) && screen.url === undefined && !isOnlyPixels(screen);
    const isIconTap = action.action === 'tap' && isOnHomeScreen && after.app !== screen.app;
    if (isIconTap || action.action === 'launch' || action.action === 'switch_app')
      return this.starts.launch(action, after);
    if (
      ['pointer', 'field', 'list', 'window'].includes(definitionOf(action.action).targetKind) ||
      KEYS.includes(action.action)
    )
      this.starts.beginIn(screen);

    // Maestro's tapOn cannot hold a key.
    if (action.action === 'tap' && action.modifiers !== undefined) return this.onTarget(action, screen);
    switch (action.action) {
      case 'tap':
      case 'double_tap':
      case 'long_press':
      case 'submit_message':
        // On a slider or a canvas the exact point matters.
        return this.touch(
          touches[action.action],
          index === undefined && !isWhole(element) ? undefined : element,
          screen,
          aimedAt,
          { repeat: 'times' in action ? action.times : undefined, optional: isOptional || undefined },
        );
      case 'type':
      case 'clear':
      case 'paste':
      case 'select_all':
        if (element?.state.includes('password') && this.mayBeSignedIn) this.warnings.add(STAYS_SIGNED_IN);
        return isOptional
          ? this.ifVisible(element, screen, () => this.edit(action, element, screen))
          : this.edit(action, element ?? focusedField(screen), screen);
      case 'scroll':
        if (isOnlyPixels(screen) || step.crash)
          return this.add(...this.scrolls.take(screen), lineOf({ ...action, index: undefined }, after));
        return this.scrolls.add(
          action.direction ?? 'down',
          screen,
          after,
          element?.scrollable ? element.bounds : undefined,
        );
      case 'read_screen':
        return this.scrolls.add('down', screen, after);
      case 'swipe':
        return (
          from && to && this.swipe([from, to], action.duration_ms, screen, step.crash ? undefined : after)
        );
      case 'find_and_tap': {
        const [, label = action.query] = /^Tapped [^"]*"([^…]*?)"/.exec(step.result?.message ?? '') ?? [];
        // A label that was cut short is found by the words that were asked for.
        const value = step.result?.message.includes('…')
          ? `.*${escapeRegExp(action.query)}.*`
          : asPattern(label);
        return this.add(
          { command: 'scrollUntilVisible', value: { element: value } },
          { command: 'tapOn', value },
        );
      }
      case 'press':
        return keyOf(action.key) === undefined
          ? this.add(lineOf(action, after))
          : this.press(action.key, action.times);
      case 'open_url':
        return this.starts.openUrl(action, after);
      case 'right_click':
      case 'hover':
      case 'select_option':
      case 'set_slider':
      case 'drag_and_drop':
      case 'upload':
      case 'download':
        return this.onTarget(action, screen);
      case 'enter':
      case 'home':
        return this.press(action.action);
      case 'back':
        // Where the keyboard does not come up, Back would leave the page.
        return this.add({ command: screen.keyboard.length > 0 ? 'hideKeyboard' : 'back' });
      default:
        return this.add(...(from ? this.scrolls.take(screen) : []), lineOf(action, after));
    }
  }

  check({ subject, selector, ...line }: CheckLine, screen: Screen, held: boolean): void {
    this.starts.beginIn(screen);
    if (isDeepStrictEqual(line, this.lines.at(-1))) return;
    if (selector && held) this.reveal(selector, subject, screen);
    else if (line.command !== 'assertInFront') this.add(...this.scrolls.take(screen));
    this.add(held ? line : { ...line, comment: 'failed when this was recorded' });
    this.hasCheck = true;
  }

  /** Instructions that end in "if it appears", and whose target did not appear in this run. */
  addSkipped(instructions: GoalInstruction[], screen: Screen): void {
    for (const instruction of instructions) {
      const { kind, words } = instruction;
      const target = kind === 'tap' || kind === 'long_press' ? instruction.target : undefined;
      if (!target || target.near !== undefined || target.position !== undefined) {
        this.warnings.add(
          `The test lacks ${quoted(words)}, because its target did not appear. Add it as an optional step.`,
        );
        continue;
      }
      this.starts.beginIn(screen);
      this.add({
        command: kind === 'tap' ? 'tapOn' : 'longPressOn',
        value: { text: asPattern(target.label), optional: true },
      });
    }
  }

  /** An optional step before signing in is usually the one that signs out. */
  private get mayBeSignedIn(): boolean {
    const { fresh, into } = this.options;
    return !fresh && !into && !this.lines.some(({ value }) => isValues(value) && value.optional);
  }

  private add(...lines: Line[]): void {
    if (lines.length === 0) return;
    this.lines.push(...lines);
    this.typing = undefined;
  }

  private reveal(selector: Selector, element: Element | undefined, screen: Screen): void {
    const scrolls = this.scrolls.reveal(selector, element, screen);
    const mayBeBelow = this.options.smallerScreens && !selector.optional && isLow(element, screen);
    this.add(...(scrolls.length === 0 && mayBeBelow ? [scrollTo(selector)] : scrolls));
  }

  private touch(
    command: string,
    element: Element | undefined,
    screen: Screen,
    point?: Point,
    { repeat, optional }: { repeat?: number; optional?: true } = {},
  ): void {
    const selector = element && selectorFor(element, screen);
    const place = point ?? (element && centreOf(element.bounds));
    this.tappedField = element && fieldKey(element);
    if (place && keyboardCovers(screen, place)) this.add({ command: 'hideKeyboard' });
    if (!element || !selector) {
      this.warnings.add(USES_POSITION);
      return this.add(...this.scrolls.take(screen), {
        command,
        value: { point: point ? sharesOf(point, screen) : element && pointOf(element, screen), repeat },
        comment: BY_POINT,
      });
    }
    this.reveal({ ...selector, optional }, element, screen);
    this.add(touchLine(command, { ...selector, repeat, optional }, element, screen));
  }

  private onTarget(action: TargetedAction, screen: Screen): void {
    const { line, selector, element } = targetedLine(action, screen);
    if (selector) this.reveal(selector, element, screen);
    else this.add(...this.scrolls.take(screen));
    if (line.comment !== undefined) this.warnings.add(USES_POSITION);
    if (action.action === 'upload')
      this.warnings.add(
        `The test uploads ${action.local}. Keep that file in its suite, at that path from the test.`,
      );
    this.tappedField = undefined;
    this.add(line);
  }

  /** Several commands that run only if the element is there. */
  private ifVisible(element: Element | undefined, screen: Screen, record: () => void): void {
    const [selector, start] = [element && selectorFor(element, screen), this.lines.length];
    this.typing = this.tappedField = undefined;
    record();
    if (selector)
      this.add({
        command: 'runFlow',
        value: { when: { visible: compact(selector) } },
        steps: this.lines.splice(start),
      });
  }

  private edit(
    action: Extract<DeviceAction, { action: 'type' | 'clear' | 'paste' | 'select_all' }>,
    field: Element | undefined,
    screen: Screen,
  ): void {
    const erases = action.action === 'clear' || (action.action === 'type' && action.clear === true);
    if (field && this.needsTap(field, erases, screen)) this.touch('tapOn', field, screen);
    if (action.action === 'paste' || action.action === 'select_all')
      return this.add({ command: action.action });
    if (erases && field?.value) {
      if (this.typing?.text === field.value) this.lines.pop();
      else this.lines.push(...eraseLines(field));
      this.typing = undefined;
    }
    if (action.action === 'clear') return;
    if (action.text !== PASSWORD_DOTS) return this.typed().add(action.text);
    const name = secretNameFor(field);
    this.warnings.add(`A password was typed, and is not saved in the test. Save it as the secret ${name}.`);
    this.typed().addSecret(name);
  }

  /** A field that had the focus already is named too, so that the text cannot go to another one. */
  private needsTap(field: Element, erases: boolean, screen: Screen): boolean {
    if (!field.state.includes('focused')) return true;
    // While typing continues, the app itself has moved the focus, as in the boxes of a code.
    if (this.typing || this.tappedField === fieldKey(field) || !selectorFor(field, screen)) return false;
    // A tap in a text moves the cursor, and ends a selection.
    return erases || !field.value || this.tappedField === undefined;
  }

  private typed(): TypedText {
    if (this.typing) return this.typing;
    const typing = new TypedText();
    this.add(typing.line);
    return (this.typing = typing);
  }

  private press(written: string | number, times = 1): void {
    const key = keyOf(written);
    if (key === 'BACKSPACE' && times === 1 && this.typing?.deleteLast()) return;
    if (key === 'BACKSPACE') {
      const last = this.lines.at(-1);
      if (last?.command === 'eraseText' && typeof last.value === 'number') last.value += times;
      else this.add({ command: 'eraseText', value: times });
      return;
    }
    const [name] = [...maestroKeys].find(([, each]) => keyOf(each) === key) ?? [];
    this.add(
      name && times === 1
        ? { command: 'pressKey', value: name.replace(/\b\w/g, (first) => first.toUpperCase()) }
        : { command: 'press', value: { key: written, times } },
    );
  }

  /** Without `after`, it is kept as a swipe even on a list. */
  private swipe(
    [from, to]: [Point, Point],
    duration: number | undefined,
    screen: Screen,
    after?: Screen,
  ): void {
    const isUpright = Math.abs(to.y - from.y) > 2 * Math.abs(to.x - from.x);
    const list = screen.elements.findLast(
      ({ scrollable, bounds }) => scrollable && from.y >= bounds[1] && from.y < bounds[3],
    );
    if (isUpright && list && after && !isHomeScreen(screen.app))
      return this.scrolls.add(to.y < from.y ? 'down' : 'up', screen, after, list.bounds);
    this.add(...this.scrolls.take(screen), {
      command: 'swipe',
      value: { start: sharesOf(from, screen), end: sharesOf(to, screen), duration },
      comment: 'FRAGILE: by position',
    });
  }
}

/** The same for a field before and after the keyboard has moved it. */
const fieldKey = ({ role, id, caption, bounds }: Element): string => [role, id, caption, bounds[0]].join();

function isLow(element: Element | undefined, screen: Screen): boolean {
  const node = screen.nodes[element?.node ?? -1];
  return (
    node !== undefined &&
    node.bounds[3] > screen.height * LOW_ON_SCREEN &&
    nodesAbove(node, screen).some(isContainer)
  );
}

const isWhole = (element: Element | undefined): boolean =>
  element !== undefined &&
  !['slider', 'web', 'list'].includes(element.role) &&
  (element.label !== '' || element.role !== 'text') &&
  (element.label !== '' || element.id !== '' || element.caption !== undefined);
