import { app, dialog } from 'electron';
import path from 'node:path';
import { messageOf } from '../../shared/errors';
import { createCore } from '../workbench/core';
import { Workbench } from '../workbench/workbench';
import { APP_URL, registerAppScheme, serveRenderer } from './app-protocol';
import { dialogs } from './dialogs';
import { openWindow } from './window';

/** Set by the build: Vite's address under `npm run dev`, and empty otherwise. */
declare const DEV_SERVER_URL: string;

const core = createCore(process.env);
const workbench = new Workbench(core, dialogs);
app.setPath('userData', path.join(core.home, 'window'));
registerAppScheme();

app.on('window-all-closed', () => app.quit());
app.once('will-quit', (event) => {
  event.preventDefault();
  void workbench.close().finally(() => app.exit());
});

app
  .whenReady()
  .then(() => {
    serveRenderer(path.join(__dirname, '..', 'renderer'));
    return openWindow(workbench, DEV_SERVER_URL || APP_URL);
  })
  .catch((error: unknown) => {
    dialog.showErrorBox('Tapwarden could not open its window', messageOf(error));
    app.exit(1);
  });
