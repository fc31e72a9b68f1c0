import type { DeviceAction } from '#shared/actions/catalogue';
import type { Line } from '#shared/flows/yaml-writer';
import { isOnlyPixels, type Screen } from '#shared/screen/model';
import { isHomeScreen } from '#shared/screen/system-apps';
import type { PendingScrolls } from './pending-scrolls';
import { lineOf } from './recorded-actions';
import { isInnerPage, nameOfPage } from './start-page';

export interface StartOptions {
  /** Erase each app's data before it is first opened. */
  fresh?: boolean;
  /** Set if the steps go into an existing test. `hasSteps` says whether some come before them. */
  into?: { appId?: string; hasSteps: boolean };
}

/** The flow that is being recorded. */
interface Draft {
  lines: Line[];
  warnings: Set<string>;
  scrolls: PendingScrolls;
  add: (line: Line) => void;
}

/** Writes the commands that open apps and sites, also where the recording began with one already open. */
export class AppStarts {
  /** Set if the recording began on a page of an app that starting the app may not lead to. */
  startPage?: Screen;
  private readonly opened = new Set<string>();

  constructor(
    private readonly draft: Draft,
    private readonly options: StartOptions,
  ) {
    const { appId, hasSteps } = options.into ?? {};
    if (appId !== undefined && hasSteps) this.opened.add(appId);
  }

  /** The app of the flow's header. */
  get appId(): string | undefined {
    return this.options.into ? this.options.into.appId : [...this.opened][0];
  }

  launch(action: DeviceAction, after: Screen): void {
    const { lines, add } = this.draft;
    if (action.action === 'launch' && (action.activity ?? action.extras) !== undefined)
      return add(lineOf(action, after));
    const app = 'package' in action && action.package?.includes('.') ? action.package : after.app;
    while (lines.at(-1)?.value === 'Home') lines.pop();
    const restarts = action.action === 'launch' && action.fresh === true;
    // An app that was in the background continues where it was left.
    if (!restarts && !this.opened.has(app) && isInnerPage(after)) this.warnOfStart(after);
    this.open(app, restarts);
  }

  openUrl(action: Extract<DeviceAction, { action: 'open_url' }>, after: Screen): void {
    const { lines, add } = this.draft;
    const isFresh = this.options.fresh === true && after.url !== undefined && lines.length === 0;
    add(lineOf(isFresh ? { ...action, fresh: true } : action, after));
  }

  /** Opens the app or site of this screen, if the flow has no command yet. */
  beginIn(screen: Screen): void {
    const { app, url } = screen;
    const { lines, add } = this.draft;
    const { into, fresh } = this.options;
    if (lines.length > 0 || into?.hasSteps || app === '' || isOnlyPixels(screen)) return;
    if (url !== undefined) return add(lineOf({ action: 'open_url', url, ...(fresh && { fresh }) }, screen));
    if (isHomeScreen(app)) return;
    this.warnOfStart(screen);
    this.open(app);
  }

  private open(app: string, restarts = false): void {
    const isNew = !this.opened.has(app);
    this.opened.add(app);
    if (isNew || restarts) this.draft.scrolls.clear();
    const options = {
      ...(app !== this.appId && { appId: app }),
      ...(isNew ? this.options.fresh && { clearState: true } : !restarts && { stopApp: false }),
    };
    this.draft.add({ command: 'launchApp', value: Object.keys(options).length > 0 ? options : undefined });
  }

  private warnOfStart(page: Screen): void {
    if (this.draft.lines.length === 0) this.startPage = page;
    const name = nameOfPage(page);
    this.draft.warnings.add(
      isInnerPage(page)
        ? `The recording began on ${name}, but the test starts ${page.app} on its first page. It lacks the steps that lead to ${name}. Add them, or record again from the start of the app.`
        : `The recording began on ${name}, and the test starts ${page.app} again. If the app starts on another page, add the steps that lead to ${name}.`,
    );
  }
}
