import { BrowserWindow, ipcMain, nativeTheme } from 'electron';
import path from 'node:path';
import type { Workbench } from '../workbench/workbench';
import { NOTICE_CHANNEL, REQUEST_CHANNEL } from './channels';

/** Opens the one window, which can show only `url` and can ask only the workbench. */
export async function openWindow(workbench: Workbench, url: string): Promise<void> {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 600,
    title: 'Tapwarden',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111317' : '#f4f5f7',
    webPreferences: {
      preload: path.join(__dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The spell checker would download dictionaries.
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.on('will-navigate', (event) => {
    if (event.url !== url) event.preventDefault();
  });
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.session.setPermissionRequestHandler((_contents, permission, respond) =>
    respond(permission === 'clipboard-sanitized-write' || permission === 'notifications'),
  );

  ipcMain.handle(REQUEST_CHANNEL, ({ sender, senderFrame }, request: unknown) => {
    const isOurPage = sender === webContents && senderFrame?.parent === null && senderFrame.url === url;
    if (!isOurPage) throw new Error('This page may not talk to Tapwarden.');
    return workbench.handle(request);
  });
  const unsubscribe = workbench.subscribe((notice) => {
    if (!webContents.isDestroyed()) webContents.send(NOTICE_CHANNEL, notice);
  });
  window.on('closed', unsubscribe);
  await window.loadURL(url);
}
