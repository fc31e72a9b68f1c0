import { app, BrowserWindow, ipcMain, Menu, nativeTheme, screen } from 'electron';
import path from 'node:path';
import type { Method } from '#shared/contract';
import { WAITING_TITLE } from '#shared/window-title';
import type { ApiServer } from '../api/server';
import { writeFileAtomic } from '../system/atomic-write';
import { nextTurn } from '../system/next-turn';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels';
import { contextMenu } from './menu';
import { fitted, type Place, readPlace } from './window-place';

const PERMISSIONS = ['clipboard-sanitized-write', 'notifications'];
/** Their replies contain thousands of plain objects, which Electron takes several times as long to copy as one text. */
const SENT_AS_JSON: (Method | undefined)[] = ['runs.list', 'runs.read', 'trash.list'];

const placeFile = (): string => path.join(app.getPath('userData'), 'place.json');

/** Makes the one window, which can show only `url` and can ask only the API server. It appears once it has loaded. */
export function createWindow(api: ApiServer, url: string): BrowserWindow {
  const place = readPlace(placeFile());
  const { workArea } = place ? screen.getDisplayMatching(place) : screen.getPrimaryDisplay();
  const window = new BrowserWindow({
    ...fitted(place, workArea),
    title: 'Tapwarden',
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1014' : '#f1f2f5',
    webPreferences: {
      preload: path.join(__dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  });
  const { webContents } = window;
  webContents.once('did-stop-loading', () => {
    if (place?.maximized) window.maximize();
    window.show();
  });
  webContents.on('context-menu', (_event, target) => {
    const items = contextMenu(target);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
  webContents.on('will-navigate', (event) => {
    if (event.url !== url) event.preventDefault();
  });
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.session.setPermissionRequestHandler((_contents, permission, respond) =>
    respond(PERMISSIONS.includes(permission)),
  );
  webContents.session.setPermissionCheckHandler((_contents, permission) => PERMISSIONS.includes(permission));
  const [hidden, seen] = [() => api.setHidden(true), () => api.setHidden(false)];
  window.on('hide', hidden).on('minimize', hidden).on('show', seen).on('restore', seen);
  showWaitingInDock(window);
  connect(window, api, url);
  return window;
}

/** macOS shows no notifications from an unsigned app. */
function showWaitingInDock(window: BrowserWindow): void {
  window.on('page-title-updated', (_event, title) => {
    const isWaiting = title === WAITING_TITLE;
    app.dock?.setBadge(isWaiting ? '!' : '');
    // It does nothing while the app is in front.
    if (isWaiting) app.dock?.bounce();
  });
  window.on('closed', () => app.dock?.setBadge(''));
}

export function rememberPlace(window: BrowserWindow): Promise<void> {
  const place: Place = { ...window.getNormalBounds(), maximized: window.isMaximized() };
  return writeFileAtomic(placeFile(), JSON.stringify(place));
}

function connect(window: BrowserWindow, api: ApiServer, url: string): void {
  const { webContents } = window;
  // A crashed page gets no events and no video, until the reloaded page sends a request.
  let unsubscribe: (() => void) | undefined;
  const hangUp = (): void => {
    unsubscribe?.();
    unsubscribe = undefined;
  };
  ipcMain.handle(REQUEST_CHANNEL, async ({ sender, senderFrame }, request: unknown) => {
    const isOurPage = sender === webContents && senderFrame?.parent === null && senderFrame.url === url;
    if (!isOurPage) throw new Error('This page may not talk to Tapwarden.');
    unsubscribe ??= api.subscribe((notice) => {
      if (!webContents.isDestroyed()) webContents.send(NOTICE_CHANNEL, notice);
    });
    const reply = await api.handle(request);
    if (!SENT_AS_JSON.includes((request as { method?: Method } | null)?.method)) return reply;
    await nextTurn();
    return JSON.stringify(reply);
  });
  webContents.on('render-process-gone', hangUp);
  window.on('closed', () => {
    hangUp();
    ipcMain.removeHandler(REQUEST_CHANNEL);
  });
}
