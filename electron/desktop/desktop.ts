import { app, type BrowserWindow } from 'electron';
import { abortable } from '#shared/abort';
import type { ServerEvent } from '#shared/contract';
import type { MenuCommand } from '#shared/menu-commands';
import { ApiServer } from '../api/server';
import { openEndpoints } from '../mcp/endpoints';
import type { Services } from '../services/services';
import { NOTICE_CHANNEL } from './channels';
import { dialogs } from './dialogs';
import { askToSave, askToStop, type Leaving } from './leaving';
import { watchPage } from './page-errors';
import { createWindow, rememberPlace } from './window';

/** A phone that hangs must not keep the app open. Its keyboard and clipboard are restored at the next connection. */
const CLOSE_TIMEOUT_MS = 8000;

interface Open {
  window: BrowserWindow;
  api: ApiServer;
  loaded: Promise<void>;
}

/** The window and its API server, which end together: nothing drives a phone with no window to watch it from. */
export class Desktop {
  private open?: Open;
  private closed = Promise.resolve();
  private question?: Promise<boolean>;
  private isEnding = false;

  constructor(
    private readonly services: Services,
    private readonly url: string,
  ) {}

  /** Brings the window to the front, and opens it if there is none. */
  async show(): Promise<void> {
    await this.closed;
    if (this.isEnding) return;
    const { window, loaded } = (this.open ??= this.create());
    await loaded;
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.show();
  }

  async send(command: MenuCommand): Promise<void> {
    await this.show();
    // A menu's click is no gesture to the page, and without one it may neither copy nor open a file picker.
    await this.open?.window.webContents.executeJavaScript('', true);
    this.open?.window.webContents.send(NOTICE_CHANNEL, { type: 'menu', command } satisfies ServerEvent);
  }

  async quit(): Promise<void> {
    if (await this.mayLeave('quit')) await this.quitUnasked();
  }

  async quitUnasked(): Promise<void> {
    await this.end();
    app.exit();
  }

  /** Stops the runs and restores the phones, and opens no window again. */
  end(): Promise<void> {
    this.isEnding = true;
    return this.close();
  }

  private create(): Open {
    const { services, url } = this;
    const api = new ApiServer(services, dialogs, openEndpoints);
    const window = createWindow(api, url);
    watchPage(window, services.log, () => void this.quitUnasked());
    window.on('close', (event) => {
      event.preventDefault();
      if (process.platform !== 'darwin') void this.quit();
      else void this.mayLeave('close').then((may) => (may ? this.close() : undefined));
    });
    // Windows delays the log-off until the app has ended. Older Electrons have only the second event.
    window.on('query-session-end', (event) => {
      event.preventDefault();
      void this.quitUnasked();
    });
    window.on('session-end', () => void this.quitUnasked());
    const loaded = window.loadURL(url).catch((error: unknown) => {
      // A page that was closed or crashed while it loaded is dealt with already.
      if (!window.isDestroyed() && !window.webContents.isCrashed()) throw error;
    });
    return { window, api, loaded };
  }

  private async mayLeave(leaving: Leaving): Promise<boolean> {
    if (!this.open) return true;
    const { window, api } = this.open;
    const ask = async (): Promise<boolean> =>
      (!api.isRunning || (await askToStop(window, leaving))) && askToSave(window, leaving, this.services);
    return (this.question ??= ask().finally(() => (this.question = undefined)));
  }

  private close(): Promise<void> {
    if (!this.open) return this.closed;
    const { window, api } = this.open;
    this.open = undefined;
    const remembered = rememberPlace(window);
    window.webContents.session.flushStorageData();
    window.destroy();
    const closing = [remembered, abortable(api.close(), AbortSignal.timeout(CLOSE_TIMEOUT_MS))].map((work) =>
      work.catch((error: unknown) => this.services.log.fault('Closing', error)),
    );
    return (this.closed = Promise.all(closing).then(() => this.services.log.write('The window is closed')));
  }
}
