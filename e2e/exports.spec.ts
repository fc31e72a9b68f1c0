import { expect } from '@playwright/test';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { root } from '../testing/requirements';
import { test } from './app';

test('exports a run from its menu, and imports the zip @both', async ({ app }) => {
  const home = app.env.TAPWARDEN_HOME;
  const [runs, zip] = [path.join(home, 'runs'), path.join(home, 'given.zip')];
  cpSync(path.join(root, 'testing/fixtures/format-1/runs'), runs, { recursive: true });
  const [id] = readdirSync(runs);
  const page = await app.start();
  const notice = page.getByRole('status', { name: 'Export or import' });
  const choose = async (name: string) => {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    await page.getByRole('menuitem', { name, exact: true }).click();
  };
  await page.getByRole('button', { name: 'Runs', exact: true }).click();
  await page
    .getByText(/^open Contacts/)
    .first()
    .click();

  await choose('Copy Markdown');
  await expect(notice).toContainText('Copied');
  if (app.inElectron) {
    expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('1. Open Shop');
    await app.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, zip);
    await choose('Zip');
    await expect(notice).toContainText(zip);
  } else {
    const [download] = await Promise.all([page.waitForEvent('download'), choose('Zip')]);
    await download.saveAs(zip);
    await expect(notice).toContainText(download.suggestedFilename());
  }

  rmSync(runs, { recursive: true });
  const dataTransfer = await page.evaluateHandle(
    (base64) => {
      const dropped = new DataTransfer();
      for (const name of ['bad.zip', 'worse.zip']) dropped.items.add(new File(['no zip'], name));
      dropped.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'given.zip'));
      return dropped;
    },
    readFileSync(zip, 'base64'),
  );
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await expect(notice).toContainText(/Imported 1 of 3 zips.*bad.zip.*not a zip.*worse.zip.*not a zip/);
  expect(readdirSync(runs)).toEqual([id]);
});
