import { holds, type Point } from '#shared/geometry';
import type { App } from '../apps/app';
import { Phone } from '../phone';
import { FORCED_SIZE } from '../state';
import type { StateFile } from '../state-file';
import { keyboardArea } from '../ui/keyboard';
import { viewsAt } from '../ui/view';
import { homeScreen, iphoneApps, PERMISSION_PROMPT } from './apps';

/** Pixels in a point. */
export const SCALE = 3;
const MAX_REPORTS = 20;

/** The practice phone's screens, as an iPhone of 390 × 844 points behaves: no Back button, and no dialog after a crash. */
export class IPhone extends Phone {
  /** The crash reports that no client has read yet. */
  readonly reports: string[] = [];

  constructor(stateFile?: StateFile) {
    super(stateFile, { home: homeScreen, apps: [homeScreen, ...iphoneApps] });
    this.state.front = homeScreen.id;
    this.state.settings[FORCED_SIZE] = '1170x2532';
  }

  get showsSystemAlert(): boolean {
    return this.visit.dialog === PERMISSION_PROMPT;
  }

  override touch(from: Point, to: Point, durationMs: number): void {
    const views = viewsAt(this.activeWindow().view, from);
    const isOnKeyboard = this.state.keyboardShown && holds(keyboardArea(this.display), from);
    const target = views.find(({ onTap }) => onTap);
    const toggle = target?.children?.find(({ checked }) => checked !== undefined);
    const isTap = from.x === to.x && from.y === to.y;
    // A tap beside an alert does not close it, and a tap on a row does not change its switch.
    if (!isOnKeyboard && isTap && (views.length === 0 || (toggle && !views.includes(toggle)))) return;
    if (!isOnKeyboard && isTap && !target) this.hideKeyboard();
    else super.touch(from, to, durationMs);
  }

  hideKeyboard(): void {
    this.state.keyboardShown = false;
    this.visit.focus = undefined;
  }

  protected override crash(app: App, _: string, frames: string[]): void {
    const own = frames
      .filter((frame) => frame.startsWith(app.id))
      .map((frame) => /(\w+\.\w+)\((\w+)\.kt:(\d+)/.exec(frame) ?? []);
    const body = {
      pid: this.state.pids[app.id],
      exception: { type: 'EXC_BREAKPOINT', signal: 'SIGTRAP' },
      asi: { 'libswiftCore.dylib': ['Fatal error: String index is out of bounds'] },
      faultingThread: 0,
      threads: [
        {
          frames: [
            { imageIndex: 0, imageOffset: 1024, symbol: '_assertionFailure(_:_:file:line:flags:)' },
            ...own.map(([, symbol, file = '', line]) => ({
              imageIndex: 1,
              imageOffset: 2048,
              symbol,
              sourceFile: `${file}.swift`,
              sourceLine: Number(line),
            })),
          ],
        },
      ],
      usedImages: [{ name: 'libswiftCore.dylib' }, { name: app.label }],
    };
    const header = { app_name: app.label, bundleID: app.id, bug_type: '309' };
    this.reports.push(`${JSON.stringify(header)}\n${JSON.stringify(body, null, 2)}`);
    this.reports.splice(0, this.reports.length - MAX_REPORTS);
    this.stop(app);
  }
}
