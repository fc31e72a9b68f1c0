import '../system/polyfills';
import { app, dialog, Menu, nativeTheme, powerMonitor, shell } from 'electron';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { explain, TapwardenError } from '#shared/errors';
import { createServices } from '../services/services';
import { APP_URL, registerAppScheme, serveRenderer } from './app-protocol';
import { installCommandLine } from './command-line';
import { Desktop } from './desktop';
import { applicationMenu } from './menu';
import { keepChromiumOffline } from './offline';
import { warmUp } from './warm-up';

/** Set by the build: Vite's address under `npm run dev`, and empty otherwise. */
declare const DEV_SERVER_URL: string;

/** The installer's `appId`. Windows shows notifications only from the id that its shortcut has. */
const APP_ID = 'local.tapwarden';

const services = createServices(process.env);
const desktop = new Desktop(services, DEV_SERVER_URL || APP_URL);
let hasFailed = false;

/** After an uncaught error nothing can be relied on, so the app saves its runs, tells the user and ends. */
async function fail(error: unknown): Promise<void> {
  services.log.fault('Uncaught', error);
  if (hasFailed) return;
  hasFailed = true;
  await Promise.allSettled([desktop.end(), app.whenReady()]);
  const { response } = await dialog.showMessageBox({
    type: 'error',
    message: 'Tapwarden has to close',
    detail: `${services.secrets.mask(explain(TapwardenError.from(error)))}\n\nAny run was stopped and saved. The log is in ${services.log.folder}.`,
    buttons: ['Quit', 'Start again'],
    defaultId: 1,
    noLink: true,
  });
  // An AppImage's own files are gone once it has ended.
  if (response === 1) app.relaunch({ execPath: process.env.APPIMAGE, args: process.argv.slice(1) });
  app.exit(1);
}

async function reveal(file: string): Promise<void> {
  const failure = await shell.openPath(file);
  if (failure) dialog.showErrorBox(`${file} could not be opened`, failure);
}

async function offerCommandLine(): Promise<void> {
  try {
    const detail = await installCommandLine();
    await dialog.showMessageBox({ message: 'The command line is installed', detail });
  } catch (error) {
    const detail = explain(TapwardenError.from(error));
    await dialog.showMessageBox({ type: 'error', message: 'The command line was not installed', detail });
  }
}

function setMenu(): void {
  app.setAboutPanelOptions({
    applicationName: 'Tapwarden',
    applicationVersion: version,
    copyright: 'MIT licence',
  });
  const template = applicationMenu(
    { platform: process.platform, isPackaged: app.isPackaged },
    {
      send: (command) => void desktop.send(command),
      showLog: () => void reveal(services.log.folder),
      showNotices: () => void reveal(path.join(process.resourcesPath, 'THIRD-PARTY-NOTICES.txt')),
      installCommandLine: () => void offerCommandLine(),
    },
  );
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Nobody may be there to answer a question. */
function quitWithTheSystem(): void {
  powerMonitor.on('shutdown', (event?: Electron.Event) => {
    event?.preventDefault();
    void desktop.quitUnasked();
  });
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    // Chromium has taken the signal for an ordinary quit, and Node takes it back only for a first listener.
    process.removeAllListeners(name).on(name, () => void desktop.quitUnasked());
  }
}

async function start(): Promise<void> {
  const userData = path.join(services.home, 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  // The lock is in this folder, so each data folder has an instance of its own.
  app.setPath('userData', userData);
  if (!app.requestSingleInstanceLock()) return app.exit();
  services.log.write(`Tapwarden ${version} opens its window`);
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  registerAppScheme();
  keepChromiumOffline();

  const [{ theme }] = await Promise.all([
    services.preferences.settings().catch(() => ({ theme: 'system' as const })),
    app.whenReady(),
  ]);
  // The frame, the menus and the page's first paint all follow this.
  nativeTheme.themeSource = theme;
  services.preferences.onSaved = (settings) => (nativeTheme.themeSource = settings.theme);
  serveRenderer(path.join(__dirname, '..', 'renderer'));
  setMenu();
  quitWithTheSystem();
  app.on('before-quit', (event) => {
    event.preventDefault();
    void desktop.quit();
  });
  app.on('second-instance', () => void desktop.show());
  app.on('activate', () => void desktop.show());
  const shown = desktop.show();
  // The window meets the same error when it asks, and shows it.
  warmUp(services, shown).catch(() => undefined);
  await shown;
}

// With no listener, Electron would quit before the phones are restored, and on macOS too.
app.on('window-all-closed', () => undefined);
// The terminal that started the app may be gone.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
process.on('uncaughtException', (error) => void fail(error));
process.on('unhandledRejection', (error) => void fail(error));
void start();
