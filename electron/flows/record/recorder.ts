import { isDeepStrictEqual } from 'node:util';
import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { keyOf } from '#shared/actions/keys';
import { parseDeviceAction } from '#shared/actions/parse';
import { newError } from '#shared/errors';
import { maestroKeys } from '#shared/flows/maestro-keys';
import type { Recording } from '#shared/flows/reports';
import { centreOf, type Point } from '#shared/geometry';
import type { FrameFiles } from '#shared/runs/events';
import { type Run, statusOf, type Step, takenOf } from '#shared/runs/fold';
import { isHomeScreen } from '#shared/screen/android';
import { checkOf } from '#shared/screen/checks';
import { elementAt } from '#shared/screen/find';
import { type Element, isOnlyPixels, keyboardCovers, type Screen, type UiNode } from '#shared/screen/model';
import { isContainer } from '#shared/screen/node-traits';
import { escapeRegExp, headline } from '#shared/text';
import { PASSWORD_DOTS, secretNameFor } from '../../session/step-text';
import { nodesAbove } from '../selectors/match';
import {
  asLiteral,
  asPattern,
  formatFingerprint,
  likenessOf,
  pointOf,
  selectorFor,
  sharesOf,
} from '../selectors/selector-generator';
import { lineOf } from './recorded-actions';
import { type CheckLine, checkLine } from './recorded-checks';
import { TypedText } from './typed-text';
import { compact, flowText, type Line } from './yaml-writer';

/** They change nothing on the device that a later step could need. */
const LEFT_OUT = [
  'done',
  'ask_user',
  'remember',
  'wait',
  'date',
  'ping',
  'list_apps',
  'clipboard_get',
  'hide_keyboard',
  'wake',
  'screenshot',
  'frames',
  'tunnel',
  'close_tunnel',
  'record_screen',
];
/** A smaller screen may not show what is further down than this. */
const LOW_ON_SCREEN = 0.5;
const BY_POINT = 'FRAGILE: by position, because no selector matches this';
const touches = {
  tap: 'tapOn',
  submit_message: 'tapOn',
  double_tap: 'doubleTapOn',
  long_press: 'longPressOn',
};

export interface RecordingOptions {
  name?: string;
  /** Erase each app's data before it is first opened. */
  fresh?: boolean;
  /** Elements of the last screen that are to be checked too. */
  picked?: number[];
}

const STAYS_SIGNED_IN =
  "It signs in. If the app stays signed in, the test finds no such page unless it begins by erasing the app's data.";

/** The successful steps and checks of a run, as a flow. */
export async function recordFlow(
  run: Run,
  screenOf: (files: FrameFiles) => Promise<Screen>,
  options: RecordingOptions = {},
): Promise<Recording> {
  if (run.start.recording === 'none')
    throw newError.RUN_NOT_RECORDED(
      'This run saved no screens, and a test is made from them.',
      'Run it again with the recording level step, in Settings or with --recording.',
    );
  const recorder = new Recorder(options.fresh === true);
  for (const entry of run.timeline) {
    if (entry.kind === 'note' || !entry.before) continue;
    const screen = await screenOf(entry.before);
    if (entry.kind === 'check') recorder.check(checkLine(entry.result, screen), screen, entry.result.held);
    else if (entry.kind === 'command') {
      const [[command, value] = []] = Object.entries(entry.result.check ?? {});
      if (command && command !== 'assertTrue' && entry.result.status !== 'warned')
        recorder.check(
          { command, value: command.includes('Visible') ? compact(value as object) : value },
          screen,
          entry.result.status === 'passed',
        );
    } else if (statusOf(entry, run) === 'ok' && !LEFT_OUT.includes(takenOf(entry).action.action))
      recorder.step(entry, screen, entry.after ? await screenOf(entry.after) : screen);
  }
  const last = run.lastFrame && (await screenOf(run.lastFrame));
  for (const index of options.picked ?? []) {
    const element = last?.elements[index - 1];
    if (last && element) recorder.check(checkLine(checkOf(element, last), last), last, true);
  }
  return recorder.finish(options.name?.trim() || headline(run.start.goal, 80), run);
}

class Recorder {
  private readonly lines: Line[] = [];
  private readonly warnings = new Set<string>();
  private readonly opened = new Set<string>();
  /** Scrolls are delayed, and written as `scrollUntilVisible` for the next target. */
  private scrolls: string[] = [];
  /** The text of the last line, while more typing can join it. */
  private typing?: TypedText;
  private hasCheck = false;

  constructor(private readonly fresh: boolean) {}

  step(step: Step, screen: Screen, after: Screen): void {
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
      return this.launch(action, after);
    if (['pointer', 'field', 'list', 'window'].includes(definitionOf(action.action).targetKind))
      this.beginIn(screen);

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
          'times' in action ? action.times : undefined,
        );
      case 'type':
      case 'clear':
      case 'paste':
      case 'select_all':
        if (!this.fresh && element?.state.includes('password')) this.warnings.add(STAYS_SIGNED_IN);
        return this.edit(action, element, screen);
      case 'scroll':
        if (isOnlyPixels(screen)) return this.add(lineOf(action, after));
        return void this.scrolls.push(action.direction ?? 'down');
      case 'read_screen':
        return void this.scrolls.push('down');
      case 'swipe':
        return from && to && this.swipe(from, to, action.duration_ms, screen);
      case 'find_and_tap': {
        const [, label = action.query] = /^Tapped [^"]*"([^…]*?)"/.exec(step.result?.message ?? '') ?? [];
        // A label that was cut short is found by the words that were asked for.
        const value = step.result?.message.includes('…')
          ? `.*${escapeRegExp(action.query)}.*`
          : asPattern(label);
        this.scrolls = [];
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
        return this.add(lineOf(this.isFreshStart(after) ? { ...action, fresh: true } : action, after));
      case 'right_click':
        // Its index would mean nothing on another day.
        return this.add(
          element?.label && index !== undefined
            ? { command: 'right_click', value: { text: asLiteral(element.texts[0] ?? '') } }
            : { command: 'right_click', value: aimedAt, comment: BY_POINT },
        );
      case 'enter':
      case 'home':
        return this.press(action.action);
      case 'back':
        // Where the keyboard does not come up, Back would leave the page.
        return this.add({ command: screen.keyboard.length > 0 ? 'hideKeyboard' : 'back' });
      default:
        return this.add(lineOf(action, after));
    }
  }

  check({ subject, ...line }: CheckLine, screen: Screen, held: boolean): void {
    this.beginIn(screen);
    if (isDeepStrictEqual(line, this.lines.at(-1))) return;
    if (line.command === 'assertVisible' && held) this.reveal(line.value, isLow(subject, screen));
    this.add(held ? line : { ...line, comment: 'failed when this was recorded' });
    this.hasCheck = true;
  }

  finish(name: string, { crashed }: Run): Recording {
    this.add();
    if (this.lines.length === 0)
      throw newError.USAGE('No step of this run did anything on the device.', 'Choose another run.');
    if (crashed) this.warnings.add('The app crashed in this run, so the test fails until that is fixed.');
    else if (!this.hasCheck)
      this.warnings.add('The test has no assertion, so it fails only if a step fails. Add an assertVisible.');
    const [appId] = this.opened;
    return { text: flowText({ appId, name }, this.lines), warnings: [...this.warnings] };
  }

  private add(...lines: Line[]): void {
    const scrolls = this.scrolls
      .splice(0)
      .map((way): Line =>
        way === 'down' ? { command: 'scroll' } : { command: 'swipe', value: { direction: FINGER[way] } },
      );
    this.lines.push(...scrolls, ...lines);
    this.typing = undefined;
  }

  private launch(action: DeviceAction, after: Screen): void {
    if (action.action === 'launch' && (action.activity ?? action.extras) !== undefined)
      return this.add(lineOf(action, after));
    const app = 'package' in action && action.package?.includes('.') ? action.package : after.app;
    this.scrolls = [];
    while (this.lines.at(-1)?.value === 'Home') this.lines.pop();
    this.open(app, action.action === 'launch' && action.fresh === true);
  }

  private open(app: string, restarts = false): void {
    const isNew = !this.opened.has(app);
    const [main] = this.opened.add(app);
    const options = {
      ...(app !== main && { appId: app }),
      ...(isNew ? this.fresh && { clearState: true } : !restarts && { stopApp: false }),
    };
    this.add({ command: 'launchApp', value: Object.keys(options).length > 0 ? options : undefined });
  }

  private isFreshStart({ url }: Screen): boolean {
    return this.fresh && url !== undefined && this.lines.length === 0;
  }

  private beginIn(screen: Screen): void {
    const { app, url } = screen;
    if (this.lines.length > 0 || app === '' || isOnlyPixels(screen)) return;
    if (url !== undefined)
      return void this.lines.push(
        lineOf({ action: 'open_url', url, ...(this.fresh && { fresh: true }) }, screen),
      );
    if (isHomeScreen(app)) return;
    const scrolls = this.scrolls.splice(0);
    this.open(app);
    this.scrolls = scrolls;
    this.warnings.add(
      `The run began inside ${app}, and the flow begins on its first page. Add the steps between those pages.`,
    );
  }

  private reveal(selector: unknown, mayBeBelow: boolean): void {
    const direction = this.scrolls.at(-1) ?? (mayBeBelow ? 'down' : undefined);
    if (direction === undefined) return;
    this.scrolls = [];
    this.add({
      command: 'scrollUntilVisible',
      value: { element: selector, ...(direction !== 'down' && { direction: direction.toUpperCase() }) },
    });
  }

  private touch(
    command: string,
    element: Element | undefined,
    screen: Screen,
    point?: Point,
    repeat?: number,
  ): void {
    const selector = element && selectorFor(element, screen);
    const place = point ?? (element && centreOf(element.bounds));
    if (place && keyboardCovers(screen, place)) this.lines.push({ command: 'hideKeyboard' });
    if (!element || !selector) {
      this.warnings.add('A step uses a position, and may miss on another screen size. It is marked FRAGILE.');
      return this.add({
        command,
        value: { point: point ? sharesOf(point, screen) : element && pointOf(element, screen), repeat },
        comment: BY_POINT,
      });
    }
    this.reveal(compact(selector), isLow(screen.nodes[element.node], screen));
    const unless = command === 'tapOn' && repeat === undefined ? flipped(element, screen) : undefined;
    this.add({
      command,
      value: compact({ ...selector, repeat }),
      comment: formatFingerprint(likenessOf(element, screen)),
      unless,
    });
  }

  private edit(
    action: Extract<DeviceAction, { action: 'type' | 'clear' | 'paste' | 'select_all' }>,
    field: Element | undefined,
    screen: Screen,
  ): void {
    if (field && !field.state.includes('focused')) this.touch('tapOn', field, screen);
    if (action.action === 'paste' || action.action === 'select_all')
      return this.add({ command: action.action });
    const held = field?.value?.length ?? 0;
    if ((action.action === 'clear' || action.clear) && held > 0) {
      if (this.typing?.text === field?.value) this.lines.pop();
      else this.lines.push({ command: 'eraseText', value: held > 50 ? held : undefined });
      this.typing = undefined;
    }
    if (action.action === 'clear') return;
    if (action.text !== PASSWORD_DOTS) return this.typed().add(action.text);
    const name = secretNameFor(field);
    this.warnings.add(`A password was typed, and is not saved in the test. Save it as the secret ${name}.`);
    this.typed().addSecret(name);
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

  private swipe(from: Point, to: Point, duration: number | undefined, screen: Screen): void {
    const isUpright = Math.abs(to.y - from.y) > 2 * Math.abs(to.x - from.x);
    const onList = screen.elements.some(
      ({ scrollable, bounds }) => scrollable && from.y >= bounds[1] && from.y < bounds[3],
    );
    if (isUpright && onList && !isHomeScreen(screen.app))
      return void this.scrolls.push(to.y < from.y ? 'down' : 'up');
    this.add({
      command: 'swipe',
      value: { start: sharesOf(from, screen), end: sharesOf(to, screen), duration },
      comment: 'FRAGILE: by position',
    });
  }
}

const FINGER: Record<string, string> = { up: 'DOWN', left: 'RIGHT', right: 'LEFT' };

/** A tap on a switch means the state that it leads to, which the last replay may have left behind. */
function flipped(element: Element, screen: Screen): unknown {
  const { check, index } = checkOf(element, screen);
  const toggle = screen.elements[index - 1];
  const isFlipped =
    toggle &&
    (toggle === element || !toggle.touchable) &&
    toggle.role !== 'radio' &&
    (check.is === 'on' || check.is === 'off');
  const selector = isFlipped && selectorFor(toggle, screen);
  return selector ? compact({ ...selector, checked: check.is === 'off' }) : undefined;
}

const isLow = (node: UiNode | undefined, screen: Screen): boolean =>
  node !== undefined &&
  node.bounds[3] > screen.height * LOW_ON_SCREEN &&
  nodesAbove(node, screen).some(isContainer);

const isWhole = (element: Element | undefined): boolean =>
  element !== undefined &&
  !['slider', 'web', 'list'].includes(element.role) &&
  (element.label !== '' || element.role !== 'text') &&
  (element.label !== '' || element.id !== '' || element.caption !== undefined);
