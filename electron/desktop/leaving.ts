import { type BrowserWindow, dialog } from 'electron';
import path from 'node:path';
import type { Draft } from '#shared/methods/flows';
import { count } from '#shared/text';
import type { Services } from '../services/services';
import { saveDrafts } from '../services/tests/saving';

export type Leaving = 'quit' | 'close';

const MAX_NAMED = 10;

export async function askToStop(window: BrowserWindow, leaving: Leaving): Promise<boolean> {
  window.show();
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: `Stop the run and ${leaving}?`,
    detail: "Its steps so far are saved, and the phone's keyboard and clipboard are restored.",
    buttons: [`Stop and ${leaving}`, 'Keep running'],
    defaultId: 1,
    cancelId: 1,
    noLink: true,
  });
  return response === 0;
}

const listed = (files: string[]): string =>
  [
    ...files.slice(0, MAX_NAMED).map((file) => path.basename(file)),
    ...(files.length > MAX_NAMED ? ['…'] : []),
  ].join('\n');

/** Edits are never lost by leaving, but other programs see only what is saved. Returns whether to go on. */
export async function askToSave(
  window: BrowserWindow,
  leaving: Leaving,
  services: Services,
): Promise<boolean> {
  const files = [...(await services.drafts.all().catch(() => new Map<string, Draft>())).keys()];
  if (files.length === 0) return true;
  window.show();
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: `Save your edits to ${count(files.length, 'test')}?`,
    detail: `${listed(files)}\n\nEdits that you do not save are still there when you open Tapwarden again.`,
    buttons: [`Save and ${leaving}`, 'Save later', 'Cancel'],
    defaultId: 0,
    cancelId: 2,
    noLink: true,
  });
  if (response !== 0) return response === 1;
  const failed = await saveDrafts(services, files);
  if (failed.length === 0) return true;
  const again = await dialog.showMessageBox(window, {
    type: 'warning',
    message: `${count(failed.length, 'test')} could not be saved`,
    detail: `${listed(failed)}\n\nThe file has changed, is gone or cannot be written. Your edits stay in the Tests view.`,
    buttons: ['Save later', 'Cancel'],
    cancelId: 1,
    noLink: true,
  });
  return again.response === 0;
}
