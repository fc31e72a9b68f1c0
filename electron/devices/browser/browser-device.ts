import { abortable } from '#shared/abort';
import { type Backends, BROWSER_DEVICE, type DeviceInfo } from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import { screenBounds, type UiNode } from '#shared/screen/model';
import type { Condition } from '#shared/suites/conditions';
import { shorten } from '#shared/text';
import type {
  Capture,
  Device,
  DeviceRunOptions,
  Diagnostics,
  Links,
  Options,
  ScreenRead,
  Scripts,
  TextInput,
} from '../device';
import { browserDiagnostics, siteOf } from './browser-diagnostics';
import { BrowserInput } from './browser-input';
import { CHOOSE_OPTION, requireChosen } from './choose-option';
import { PageFiles } from './file-transfer';
import type { NodeAddress } from './frames';
import { callOn, findPoint, reachablePoint } from './hit-test';
import { covered, nodesOfPopup } from './native-popups';
import { checkedResult, scriptExpression } from './scripts';
import type { SiteLimit } from './site-limit';
import { requireWebAddress } from './sites';
import type { Tab } from './tab';
import { ANSWER_TIMEOUT_MS, type Tabs, VIEWPORT } from './tabs';

export const BROWSER: Omit<DeviceInfo, 'state'> = {
  id: BROWSER_DEVICE,
  name: 'Browser tab',
  simulated: false,
  platform: 'web',
  capabilities: [
    'tree',
    'mouse',
    'hover',
    'history',
    'links',
    'sites',
    'scripts',
    'options',
    'uploads',
    'downloads',
  ],
};

const READ_ATTEMPTS = 3;

/** A tab of the user's Chrome or Chromium, with no window of its own. */
export class BrowserDevice implements Device {
  readonly id = BROWSER.id;
  readonly name = BROWSER.name;
  readonly simulated = false;
  readonly platform = BROWSER.platform;
  readonly capabilities = BROWSER.capabilities;
  readonly description = 'a tab of a web browser';
  readonly backends: Backends = {
    tree: { name: 'accessibility tree' },
    input: { name: 'DevTools' },
    text: { name: 'DevTools' },
    picture: { name: 'screenshots' },
  };
  readonly input: BrowserInput;
  readonly mouse: BrowserInput;
  readonly hover: BrowserInput;
  readonly uploads: PageFiles;
  readonly downloads: PageFiles;
  readonly diagnostics: Diagnostics;
  private css: string[] = [];

  readonly capture: Capture = {
    screenshot: async (signal) => {
      const picture = await this.tabs
        .use(signal, (tab) => tab.picture())
        .catch((error: unknown) => {
          if (TapwardenError.from(error).code !== 'PAGE_FAILED') throw error;
        });
      if (picture) return picture;
      throw newError.SCREENSHOT_FAILED('The page gave no screenshot.', 'Close any dialog, and try again.');
    },
  };

  readonly links: Links = {
    open: async (url, { fresh }, signal) => {
      requireWebAddress(url);
      signal.throwIfAborted();
      if (fresh) await this.tabs.forget();
      await this.tabs.use(signal, async (tab) => {
        await tab.popup?.dismiss();
        tab.popup = undefined;
        await tab.unlessDialog(tab.page.goto(url, { waitUntil: 'commit' }));
      });
    },
  };

  readonly scripts: Scripts = {
    run: (script, signal) => this.tabs.use(signal, (tab, inTime) => evaluate(script, tab, inTime)),
  };

  readonly choices: Options = {
    choose: async ({ ref }, option, signal) =>
      requireChosen(
        ref === undefined
          ? {}
          : await this.onNode(ref, signal, (node) => callOn(node, CHOOSE_OPTION, option)),
        option,
      ),
  };

  constructor(
    version: string,
    private readonly tabs: Tabs,
    private readonly siteLimit: SiteLimit,
  ) {
    this.input = this.mouse = this.hover = new BrowserInput(tabs);
    this.uploads = this.downloads = new PageFiles(tabs);
    this.diagnostics = browserDiagnostics(version, tabs);
  }

  connect(): Promise<Backends> {
    return Promise.resolve(this.backends);
  }

  async beginRun(_: AbortSignal, { isIsolated }: DeviceRunOptions = {}): Promise<void> {
    if (isIsolated) await this.tabs.forget();
  }

  async applyCondition(condition: Condition, _: unknown, signal: AbortSignal): Promise<void> {
    if (condition.orientation === 'portrait')
      throw newError.NOT_SUPPORTED(
        'A browser tab is always in landscape.',
        'Leave out the condition portrait.',
      );
    await this.tabs.use(signal, () => this.tabs.emulate(condition));
  }

  async endRun(): Promise<void> {
    this.css = [];
    await abortable(
      Promise.all([this.tabs.emulate(undefined), this.siteLimit.remove()]),
      AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    ).catch(() => undefined);
  }

  stayOnSite(host: string, onBlocked: (host: string) => void): Promise<void> {
    return this.siteLimit.set(host, onBlocked);
  }

  matchCss(selectors: string[]): boolean {
    const added = selectors.filter((each) => !this.css.includes(each));
    this.css = [...this.css, ...added];
    return added.length > 0;
  }

  async reach({ ref }: UiNode, wanted: Point, signal: AbortSignal): Promise<Point> {
    if (ref === undefined) return wanted;
    return reachablePoint(() => this.onNode(ref, signal, (node) => findPoint(node, wanted, callOn)), signal);
  }

  async read(signal: AbortSignal): Promise<ScreenRead> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.tabs.use(signal, (tab) => readTab(tab, this.css));
      } catch (error) {
        // A tab may close, or go to another page, while it is read.
        if (attempt === READ_ATTEMPTS || !TapwardenError.from(error).message.startsWith('The browser said'))
          throw error;
      }
    }
  }

  textInputFor(): Promise<TextInput> {
    return Promise.resolve({ type: (text, signal) => this.input.typeKeys(text, signal) });
  }

  /** Gives nothing while a dialog is open. */
  private onNode(
    ref: number,
    signal: AbortSignal,
    work: (node: NodeAddress) => Promise<unknown>,
  ): Promise<unknown> {
    return this.tabs.use(signal, async (tab) => {
      const node = tab.frames.addressOf(ref);
      if (tab.popup) return undefined;
      return node ? tab.unlessDialog(work(node)) : { isGone: true };
    });
  }
}

async function readTab(tab: Tab, css: string[]): Promise<ScreenRead> {
  await tab.loaded();
  const [app, bounds] = [siteOf(tab.page), screenBounds(VIEWPORT)];
  const ofPage = tab.popup ? undefined : await tab.unlessDialog(tab.frames.read(app, bounds, css));
  const nodes = tab.popup ? nodesOfPopup(tab.popup, app, bounds) : (ofPage ?? []);
  const screen = {
    app,
    url: tab.page.url(),
    window: tab.window,
    ...VIEWPORT,
    rotation: 0,
    keyboard: [],
    statusBar: screenBounds({ width: 0, height: 0 }),
    elements: buildElements(nodes, bounds),
    nodes,
  };
  return { screen, idleMs: 0 };
}

async function evaluate(script: string, tab: Tab, signal: AbortSignal): Promise<string> {
  if (tab.popup) throw covered();
  const { cdp } = tab;
  const halt = (): void => void cdp.send('Runtime.terminateExecution').catch(() => undefined);
  signal.addEventListener('abort', halt);
  const expression = scriptExpression(script);
  const answer = await tab
    .unlessDialog(
      cdp.send('Runtime.evaluate', { expression, awaitPromise: true, timeout: ANSWER_TIMEOUT_MS }),
    )
    .finally(() => signal.removeEventListener('abort', halt));
  const { text, exception } = answer?.exceptionDetails ?? {};
  if (text !== undefined)
    throw newError.SCRIPT_FAILED(`The script threw: ${shorten(exception?.description ?? text, 1000)}`);
  return checkedResult(answer?.result.value);
}
