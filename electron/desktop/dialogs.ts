import { app, BrowserWindow, dialog, shell } from 'electron';
import path from 'node:path';
import type { Dialogs } from '../api/dialogs';

let lastFolder: string | undefined;

export const dialogs: Dialogs = {
  chooseFolder: async () =>
    (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] })).filePaths[0],
  chooseFiles: async (extensions) =>
    (
      await dialog.showOpenDialog({
        properties: ['openFile', 'multiSelections'],
        filters: [{ name: extensions.join(', '), extensions }],
      })
    ).filePaths,
  openInBrowser: (url) => shell.openExternal(url),
  chooseFile: async (name) => {
    const [window] = BrowserWindow.getAllWindows();
    if (!window) return undefined;
    const extension = path.extname(name).slice(1);
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title: 'Export',
      defaultPath: path.join(lastFolder ?? app.getPath('downloads'), name),
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled || !filePath) return undefined;
    lastFolder = path.dirname(filePath);
    return filePath;
  },
};
