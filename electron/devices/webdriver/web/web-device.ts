import { z } from 'zod';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import { poll } from '#shared/poll';
import { buildElements } from '#shared/screen/elements';
import { type Screen, screenBounds, type UiNode } from '#shared/screen/model';
import { quoted, shorten } from '#shared/text';
import { CHOOSE_OPTION, requireChosen } from '../../browser/choose-option';
import { FIND_POINT, findPoint, reachablePoint } from '../../browser/hit-test';
import { dialogPopup, nodesOfPopup } from '../../browser/native-popups';
import { checkedResult, scriptExpression } from '../../browser/scripts';
import { hostOf, requireWebAddress } from '../../browser/sites';
import type { DeviceRunOptions, Diagnostics, Links, Options, Scripts } from '../../device';
import { requireOneLine } from '../w3c-actions';
import { shaped, unless, WebDriverError } from '../client';
import { WebDriverDevice, type WebDriverOptions } from '../webdriver-device';
import { OtherFrames } from './other-frames';
import { PageEvents } from './page-events';
import { type Page, pageSchema } from './page-nodes';
import { MAX_NODES, READ_PAGE } from './page-script';
import { GUARD_SITE } from './site-guard';
import { type PageState, WebInput } from './web-input';
import { webUploads } from './web-uploads';

const LOAD_TIMEOUT_MS = 10_000;
/** What a driver answers while the page is being replaced. */
const BETWEEN_PAGES = [
  'no such window',
  'javascript error',
  'timeout',
  'script timeout',
  'unknown error',
  'aborted by navigation',
];

/** Any browser that has a WebDriver server: Chrome, Firefox, Edge or Safari, here, on a grid or in a cloud. */
export class WebDevice extends WebDriverDevice {
  readonly description = 'a tab of a web browser';
  private readonly frames = new OtherFrames(this.session);
  private readonly state: PageState = { scale: 1, bounds: [0, 0, 0, 0], frames: this.frames };
  private readonly events = new PageEvents(this.session);
  readonly input = new WebInput(this.session, this.state);
  readonly mouse = this.input;
  readonly hover = this.input;
  readonly uploads = webUploads(this.session, this.input);
  private css: string[] = [];
  private tabs: string[] = [];
  private page?: Page;
  private limit?: { host: string; onBlocked: (host: string) => void };

  override readonly diagnostics: Diagnostics = {
    system: async (signal) => ({ ...(await this.system(signal)), density: 160 * this.state.scale }),
    watchLog: (listener, signal) => this.events.watch(listener, signal),
  };

  readonly links: Links = {
    open: async (url, { fresh }, signal) => {
      const { session, state } = this;
      requireWebAddress(url);
      // WebDriver deletes only the cookies of the page that is open, and no storage.
      if (fresh) await session.renew(signal);
      await session.ready(signal);
      await this.events.subscribed();
      await state.popup?.dismiss();
      state.popup = undefined;
      await session.input('url', { url }, signal).catch((error: unknown) => {
        if (!(error instanceof WebDriverError && error.name === 'unknown error'))
          return unless('unexpected alert open')(error);
        throw newError.PAGE_FAILED(
          `${quoted(url)} did not load: ${error.said}`,
          'Check that the browser can reach it.',
        );
      });
    },
  };

  readonly scripts: Scripts = {
    run: async (script, signal) => {
      const body = `const done = arguments[0]; ${scriptExpression(script)}.then((json) => done({ json }), (error) => done({ thrown: String(error) }));`;
      await this.frames.left;
      const answer = await this.session
        .input('execute/async', { script: body, args: [] }, signal)
        .catch((error: unknown) => {
          if (error instanceof WebDriverError && /^(javascript error|script timeout)$/.test(error.name))
            return { thrown: error.said };
          return unless('unexpected alert open')(error);
        });
      const { json, thrown } = shaped(
        z.object({ json: z.string().nullish(), thrown: z.string().optional() }),
        answer ?? {},
      );
      if (thrown !== undefined) throw newError.SCRIPT_FAILED(`The script threw: ${shorten(thrown, 1000)}`);
      return checkedResult(json);
    },
  };

  readonly choices: Options = {
    choose: async ({ ref = 0 }, option, signal) =>
      requireChosen(
        await this.frames.callOn(this.frames.addressOf(ref), CHOOSE_OPTION, option, signal),
        option,
      ),
  };

  constructor(options: WebDriverOptions) {
    super(options);
    const { session } = this;
    // A dialog is for the person or the test to answer.
    session.defaults.unhandledPromptBehavior = 'ignore';
    // A cloud may refuse a list of alternatives.
    if (!session.cloud && !('webSocketUrl' in session.caps)) session.optionalCaps = { webSocketUrl: true };
    session.on('opened', () => {
      this.tabs = [];
      this.page = this.state.popup = undefined;
    });
  }

  async beginRun(signal: AbortSignal, { isIsolated }: DeviceRunOptions = {}): Promise<void> {
    if (isIsolated) await this.session.renew(signal);
    await this.session.ready(signal);
  }

  async endRun(): Promise<void> {
    const { limit } = this;
    this.css = [];
    this.limit = undefined;
    if (limit)
      await this.session
        .ifOpen(
          'POST',
          'execute/sync',
          { script: GUARD_SITE, args: [null] },
          AbortSignal.timeout(LOAD_TIMEOUT_MS),
        )
        .catch(() => undefined);
  }

  async stayOnSite(host: string, onBlocked: (host: string) => void): Promise<void> {
    this.limit = { host, onBlocked };
    await this.guardSite(AbortSignal.timeout(LOAD_TIMEOUT_MS));
  }

  matchCss(selectors: string[]): boolean {
    const added = selectors.filter((each) => !this.css.includes(each));
    this.css = [...this.css, ...added];
    return added.length > 0;
  }

  async reach(node: UiNode, wanted: Point, signal: AbortSignal): Promise<Point> {
    if (node.ref === undefined) return wanted;
    const times = ({ x, y }: Point, factor: number): Point => ({ x: x * factor, y: y * factor });
    const { scale } = this.state;
    const [address, point] = [this.frames.addressOf(node.ref), times(wanted, 1 / scale)];
    const attempt = (): Promise<unknown> =>
      address.holder
        ? findPoint(address, point, (...call) => this.frames.callOn(...call, signal))
        : this.frames.callOn(address, FIND_POINT, point, signal);
    return times(await reachablePoint(attempt, signal), scale);
  }

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const { state } = this;
    await this.session.ready(signal);
    if (state.popup?.kind !== 'list') await this.readPageOrDialog(signal);
    const { url = '', width = 800, height = 600, scale = 1, nodes: found = [] } = this.page ?? {};
    const [app, size] = [
      hostOf(url),
      { width: Math.round(width * scale), height: Math.round(height * scale) },
    ];
    Object.assign(state, { scale, bounds: screenBounds(size) });
    const nodes = state.popup
      ? nodesOfPopup(state.popup, app, state.bounds)
      : this.page
        ? await this.frames.nodesOf(this.page, app, signal)
        : [];
    return {
      ...{ app, url, ...size, scale, rotation: 0, keyboard: [], statusBar: [0, 0, 0, 0], nodes },
      window: `${this.tabs.at(-1) ?? ''} ${state.popup?.kind ?? ''}`.trim(),
      truncated: found.length >= MAX_NODES || this.page?.isLoading === true || undefined,
      elements: buildElements(nodes, state.bounds),
    };
  }

  protected override async type(text: string, signal: AbortSignal): Promise<void> {
    const focused = this.page?.nodes.find(({ flags }) => flags.includes('focused'));
    if (!focused?.isMultiline) requireOneLine(text);
    await this.input.typeKeys(text, signal);
  }

  protected override screenshot(signal: AbortSignal): Promise<Buffer> {
    return super.screenshot(signal).catch((error: unknown) => {
      unless('unexpected alert open', ...BETWEEN_PAGES)(error);
      throw newError.SCREENSHOT_FAILED('The page gave no screenshot.', 'Close any dialog, and try again.');
    });
  }

  private async readPageOrDialog(signal: AbortSignal): Promise<void> {
    const attempt = (): Promise<unknown> =>
      this.readPage(signal).catch(async (error: unknown) => {
        if (!(error instanceof WebDriverError)) throw error;
        if (error.name === 'unexpected alert open') return this.readDialog(signal);
        if (/valid selector/.test(error.said))
          throw newError.INVALID_FLOW(
            `One of ${this.css.map(quoted).join(', ')} is not a CSS selector.`,
            'Correct it.',
          );
        return (unless(...BETWEEN_PAGES)(error), error);
      });
    const { value } = await poll(attempt, {
      until: (found) =>
        !(found instanceof Error) && (this.state.popup !== undefined || !this.page?.isLoading),
      timeoutMs: LOAD_TIMEOUT_MS,
      intervalMs: 100,
      signal,
    });
    if (value instanceof Error) throw value;
  }

  /** The newest tab is the one that a person would look at. */
  private async readPage(signal: AbortSignal): Promise<void> {
    const { session } = this;
    const open = shaped(z.array(z.string()), await session.get('window/handles', signal));
    const tabs = [...new Set([...this.tabs.filter((tab) => open.includes(tab)), ...open])];
    if (tabs.at(-1) !== this.tabs.at(-1)) await session.post('window', { handle: tabs.at(-1) }, signal);
    this.tabs = tabs;
    await this.frames.left;
    const json = await session.post('execute/sync', { script: READ_PAGE, args: [this.css] }, signal);
    // A dialog that opens meanwhile ends the script with no result.
    if (json === null) return this.readDialog(signal);
    this.page = shaped(pageSchema, JSON.parse(shaped(z.string(), json)));
    this.events.url = this.page.url;
    this.state.popup = undefined;
    await this.guardSite(signal);
  }

  private async guardSite(signal: AbortSignal): Promise<void> {
    const { limit, page, state } = this;
    if (!limit || state.popup) return;
    await this.frames.left;
    const blocked = await this.session.post(
      'execute/sync',
      { script: GUARD_SITE, args: [limit.host] },
      signal,
    );
    const host = typeof blocked === 'string' ? blocked : hostOf(page?.url ?? '');
    if (host !== '' && host !== limit.host) limit.onBlocked(host);
  }

  private async readDialog(signal: AbortSignal): Promise<void> {
    const { session, state } = this;
    const message = shaped(z.string(), await session.get('alert/text', signal));
    if (state.popup?.message === message) return;
    const { type = 'confirm', defaultValue = '' } = this.events.prompt ?? {};
    const answer = async (path: string, body = {}): Promise<void> => {
      await session.input(path, body, new AbortController().signal).catch(unless('no such alert'));
    };
    state.popup = dialogPopup({
      type: () => type,
      message: () => message,
      defaultValue: () => defaultValue,
      accept: async (text) => {
        if (text !== undefined) await answer('alert/text', { text });
        await answer('alert/accept');
      },
      dismiss: () => answer('alert/dismiss'),
    });
  }
}
