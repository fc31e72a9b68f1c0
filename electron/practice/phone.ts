import { holds, type Point } from '#shared/geometry';
import { lruCache } from '#shared/lru';
import type { LogLine } from '#shared/runs/evidence';
import type { Service } from './adb/channel';
import type { App, Context, Dialog, Page } from './apps/app';
import { installedApps, launcher, systemUi } from './apps/installed';
import { Editor, type Field } from './editing';
import { Files } from './files';
import { Fingers } from './fingers';
import { Helper } from './helper/helper';
import { showsOverlay } from './portal/presence';
import type { Profile } from './profiles';
import {
  FORCED_SIZE,
  freshState,
  LOCK_PIN,
  NIGHT_MODE,
  type PhoneState,
  SYSTEM_PID,
  timestamp,
  type Visit,
} from './state';
import type { StateFile } from './state-file';
import type { Scene } from './ui/draw';
import { keyboardArea, keyboardView } from './ui/keyboard';
import { dialogView, overlayView, pageView } from './ui/layout';
import { reported } from './ui/semantics';
import { type Display, PHYSICAL_SIZE, type View, viewsAt } from './ui/view';

export interface Window {
  view: View;
  /** The package that a dump reports. */
  app: string;
  title: string;
  token: string;
}

const LONG_PRESS_MS = 400;
// Encoding a screenshot costs more than all else that the phone does.
const images = lruCache<Buffer>(32);
const TOUCH_SLOP = 21;
const FIRST_APP_PID = 4000;
const LOG_LINES = 500;
const REMEMBERED_CRASHES = 16;

/** The simulated device: its apps' back stacks, its windows, and what touches and keys do to them. */
export class Phone {
  state: PhoneState = freshState();
  profile: Profile = {};
  readonly helper = new Helper(this);
  readonly files = new Files();
  readonly fingers = new Fingers((...touch) => this.touch(...touch));
  /** The ports and local sockets that its processes listen on. */
  readonly sockets = new Map<string, Service>();
  /** Each running `screenrecord`, by its command line. */
  readonly recordings = new Map<string, AbortController>();
  /** Each `logcat` that is following the log. */
  readonly logReaders = new Set<(lines: string[]) => void>();

  constructor(
    private readonly stateFile?: StateFile,
    private readonly system: { home: App; apps: App[] } = { home: launcher, apps: installedApps },
  ) {}

  useProfile(profile: Profile): this {
    this.profile = profile;
    if (profile.pin === undefined) return this;
    this.state.settings[LOCK_PIN] = profile.pin;
    this.press('SLEEP');
    this.press('WAKEUP');
    return this;
  }

  /** Runs one command on the latest state, and stores what it changed. */
  transact<T>(work: () => T): T {
    this.state = this.stateFile?.changes() ?? this.state;
    const before = this.stateFile && JSON.stringify(this.state);
    const { front } = this.state;
    const { rotation } = this.display;
    const result = work();
    if (this.display.rotation !== rotation && this.state.front === front) this.page().onRotate?.();
    if (this.stateFile && JSON.stringify(this.state) !== before) this.stateFile.save(this.state);
    return result;
  }

  get frontApp(): App {
    return this.state.lock ? systemUi : (this.appById(this.state.front) ?? this.system.home);
  }

  get clock(): string {
    return new Date().toTimeString().slice(0, 5);
  }

  /** This phone never moves, so auto-rotate keeps it upright. So does the launcher. */
  get display(): Display {
    const { settings } = this.state;
    const turns = settings['system/accelerometer_rotation'] === '0' && this.frontApp !== this.system.home;
    const rotation = turns ? Number(settings['system/user_rotation']) & 3 : 0;
    const sides = (settings[FORCED_SIZE] ?? PHYSICAL_SIZE).split('x').map(Number);
    const [width = 0, height = 0] = rotation % 2 === 1 ? sides.reverse() : sides;
    return { width, height, rotation };
  }

  /** The active window as uiautomator and the Portal are told of it. */
  reportedWindow(): Window {
    const window = this.activeWindow();
    return { ...window, view: reported(window.view, this.appById(window.app)?.semantics) };
  }

  /** The window that has the focus, which is the only one that a dump shows. */
  activeWindow(): Window {
    const { state, frontApp: app, visit } = this;
    const title = `${app.id}/${app.id}${app.activity}`;
    const token = (0x1a0000 + visit.token * 2).toString(16);
    const crashed = this.appById(state.crashed);
    const dialog: Dialog | undefined = crashed
      ? {
          title: `${crashed.label} keeps stopping`,
          message: '',
          buttons: [{ label: 'Close app', onTap: () => undefined }],
        }
      : this.page().dialogs?.[visit.dialog ?? ''];
    if (!dialog) return { view: this.pageView(), app: app.id, title, token };
    const view = dialogView(dialog, this.display, () => this.dismissDialog());
    return crashed
      ? { view, app: 'android', title: `Application Error: ${crashed.id}`, token: 'dead00' }
      : { view, app: app.id, title, token: `${token}d` };
  }

  screenshot(): Promise<Buffer> {
    const scene = this.scene();
    // Loading the canvas takes a while, and most commands never draw.
    return images(JSON.stringify(scene), async () => (await import('./ui/draw')).draw(scene).encode('png'));
  }

  scene(): Scene {
    const { awake, keyboardShown, settings } = this.state;
    const windows: Scene['windows'] = [{ view: this.pageView() }];
    if (this.hasDialog) windows.push({ view: this.activeWindow().view, dimmed: true });
    if (keyboardShown) windows.push({ view: this.keyboard() });
    if (showsOverlay(this.state)) windows.push({ view: overlayView(this.reportedWindow().view) });
    const time = this.clock;
    return { windows: awake ? windows : [], display: this.display, dark: settings[NIGHT_MODE] === '2', time };
  }

  /** One finger, from down to up. */
  touch(from: Point, to: Point, durationMs: number): void {
    if (!this.state.awake) return;
    const onKeyboard = this.state.keyboardShown && holds(keyboardArea(this.display), from);
    const views = viewsAt(onKeyboard ? this.keyboard() : this.activeWindow().view, from);
    if (Math.hypot(to.x - from.x, to.y - from.y) > TOUCH_SLOP) {
      const range = views.find(({ scrollRange }) => scrollRange)?.scrollRange;
      const { visit } = this;
      if (range) visit.scroll = Math.max(0, Math.min(range, Math.min(visit.scroll, range) + from.y - to.y));
      return;
    }
    if (views.length === 0) return this.dismissDialog();
    const view = views.find(({ onTap, onHold }) => onTap ?? onHold);
    if (!view?.disabled) ((durationMs >= LONG_PRESS_MS ? view?.onHold : undefined) ?? view?.onTap)?.();
  }

  type(text: string, replaces = false): void {
    this.editor()?.type(text, replaces || undefined);
  }

  /** Takes a key's name without `KEYCODE_`. */
  press(key: string, withControl = false): void {
    const { state, visit } = this;
    if (key === 'WAKEUP' || key === 'SLEEP' || key === 'POWER') {
      state.awake = key === 'POWER' ? !state.awake : key === 'WAKEUP';
    }
    if (!state.awake && state.settings[LOCK_PIN])
      state.lock ??= { ...this.newVisit('lock'), focus: 'pinEntry' };
    if (!state.awake || (state.lock && ['HOME', 'APP_SWITCH', 'BACK'].includes(key))) return;
    if (key === 'HOME') this.launch(this.system.home);
    else if (key === 'APP_SWITCH') this.show(systemUi, 'main');
    else if (key === 'BACK') this.back();
    else if (key !== 'TAB' && key !== 'ENTER') this.editor()?.press(key, withControl);
    else if (visit.focus !== undefined) this.advance(key === 'ENTER');
  }

  /** Brings an app to the front as it was left, or on its first page. */
  launch(app: App, fresh = false): void {
    if (fresh) this.state.tasks[app.id] = [];
    Object.assign(this.state, { front: app.id, keyboardShown: false, crashed: undefined });
    const { pids } = this.state;
    const component = `${app.id}/${app.activity}`;
    const { token } = this.stack().at(-1) as Visit;
    this.log('I', 'ActivityTaskManager', [`START u0 {cmp=${component}} from uid 2000`]);
    if (app.id in pids) return;
    const pid = (pids[app.id] = FIRST_APP_PID + (token % 28_000));
    this.log('I', 'ActivityManager', [`Start proc ${pid}:${app.id}/u0a100 for top-activity {${component}}`]);
    this.log('I', 'ActivityTaskManager', [`Displayed ${component} for user 0: +0ms`]);
  }

  /** Opens one page of an app by itself, as an intent does. */
  show(app: App, page: string, subject?: string): void {
    this.state.tasks[app.id] = [this.newVisit(page, subject)];
    this.launch(app);
  }

  stop(app: App): void {
    const pid = this.state.pids[app.id];
    if (pid) this.log('I', 'ActivityManager', [`Process ${app.id} (pid ${pid}) has died`]);
    Reflect.deleteProperty(this.state.pids, app.id);
    this.state.tasks[app.id] = [];
    if (this.state.front === app.id) this.launch(this.system.home);
  }

  log(level: LogLine['level'], tag: string, lines: string[], pid = SYSTEM_PID): void {
    if (this.profile.properties?.['persist.log.tag'] === 'S') return;
    const stamp = timestamp().slice(5);
    const process = String(pid).padStart(5);
    const printed = lines.map((line) => `${stamp} ${process} ${process} ${level} ${tag.padEnd(8)}: ${line}`);
    this.state.log = [...this.state.log, ...printed].slice(-LOG_LINES);
    for (const read of this.logReaders) read(printed);
  }

  protected get visit(): Visit {
    return this.state.lock ?? (this.stack().at(-1) as Visit);
  }

  get hasDialog(): boolean {
    return (this.state.crashed ?? this.visit.dialog) !== undefined;
  }

  private appById(id: string | undefined): App | undefined {
    return this.system.apps.find((app) => app.id === id);
  }

  private stack(): Visit[] {
    const stack = (this.state.tasks[this.frontApp.id] ??= []);
    if (stack.length === 0) stack.push(this.newVisit('main'));
    return stack;
  }

  private newVisit(page: string, subject = '', fields = {}): Visit {
    this.state.keyboardShown = false;
    return { page, subject, fields, token: ++this.state.lastToken, scroll: 0 };
  }

  private page(): Page {
    const { state, frontApp: app, visit } = this;
    const context: Context<unknown> = {
      data: (state.appData[app.id] ??= app.freshData()),
      visit,
      settings: state.settings,
      field: (id) => visit.fields[id] ?? '',
      open: (...page) => {
        this.stack().push(this.newVisit(...page));
        this.log('D', 'Navigation', [`Opened the page ${page[0]}`], state.pids[app.id]);
        return this.visit;
      },
      restart: () => this.launch(app, true),
      close: () => this.closePage(),
      unlock: () => (state.lock = undefined),
      launch: (id) => this.launch(this.appById(id) ?? this.system.home),
      running: Object.keys(state.tasks).filter((id) => state.tasks[id]?.length),
      crash: (exception, frames) => this.crash(app, exception, frames),
    };
    return (app.pages[visit.page] ?? app.pages.main)(context);
  }

  pageView(): View {
    const { visit } = this;
    const focus = (field: string): void => {
      Object.assign(visit, { focus: field, selected: undefined });
      this.state.keyboardShown = true;
    };
    const goUp = this.stack().length > 1 ? () => this.closePage() : undefined;
    return pageView(this.page(), { app: this.frontApp.id, display: this.display, visit, focus }, goUp);
  }

  keyboard(): View {
    return keyboardView(this.display, (key) =>
      key.length === 1 ? this.type(key) : this.press(key.toUpperCase()),
    );
  }

  private editor(): Editor | undefined {
    const { visit, state } = this;
    const field = this.fields().find(({ id }) => id === visit.focus);
    return field && state.awake && !this.hasDialog ? new Editor(field, visit, state) : undefined;
  }

  private fields(): Field[] {
    return this.page().rows.filter((row) => row.kind === 'field');
  }

  private advance(submits: boolean): void {
    const { visit } = this;
    const ids = this.fields().map(({ id }) => id);
    const next = ids[ids.indexOf(visit.focus ?? '') + 1];
    if (next !== undefined) visit.focus = next;
    else if (submits) {
      this.state.keyboardShown = false;
      this.page().onEnter?.();
    }
  }

  private back(): void {
    if (this.state.keyboardShown) this.state.keyboardShown = false;
    else if (this.hasDialog) this.dismissDialog();
    else if (this.state.front !== this.system.home.id) this.closePage();
  }

  private closePage(): void {
    const stack = this.stack();
    stack.pop();
    this.state.keyboardShown = false;
    if (stack.length === 0) this.launch(this.system.home);
  }

  private dismissDialog(): void {
    this.state.crashed = undefined;
    this.visit.dialog = undefined;
  }

  protected crash(app: App, exception: string, frames: string[]): void {
    const pid = this.state.pids[app.id] ?? FIRST_APP_PID;
    const lines = ['FATAL EXCEPTION: main', `Process: ${app.id}, PID: ${pid}`, exception];
    this.log('E', 'AndroidRuntime', [...lines, ...frames.map((frame) => `\tat ${frame}`)], pid);
    this.log('W', 'ActivityTaskManager', [`  Force finishing activity ${app.id}/${app.activity}`]);
    this.state.crashes = [...this.state.crashes, { app: app.id, pid, time: timestamp() }].slice(
      -REMEMBERED_CRASHES,
    );
    this.stop(app);
    this.state.crashed = app.id;
  }
}
