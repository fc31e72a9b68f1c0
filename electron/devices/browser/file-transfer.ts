import type { Download, FileChooser, Page } from 'playwright-core';
import { abortable } from '#shared/abort';
import { messageOf, newError, type TapwardenError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import type { Downloaded, Downloads, PageFile, Uploads } from '../device';
import { mediaTypeOf } from './media-types';
import { covered } from './native-popups';
import type { Tabs } from './tabs';

export const CHOOSER_TIMEOUT_MS = 3000;
/** A server may need time to make the file. */
const DOWNLOAD_START_TIMEOUT_MS = 20_000;
const DOWNLOAD_TIMEOUT_MS = 300_000;

export const noChooser = (): TapwardenError =>
  newError.TARGET_NOT_FOUND(
    'The click did not ask for a file, so nothing was uploaded.',
    'Name the file field, or the button that opens it.',
  );

/** Clicks as a person does, and answers the browser's question about a file. */
export class PageFiles implements Uploads, Downloads {
  private awaited?: (download: Download) => void;

  constructor(private readonly tabs: Tabs) {
    // A download that no action asked for is never kept.
    const take = (download: Download): void => {
      if (this.awaited) this.awaited(download);
      else void discard(download);
      this.awaited = undefined;
    };
    tabs.on('page', (page) => page.on('download', take));
  }

  async upload(point: Point, { name, content }: PageFile, signal: AbortSignal): Promise<void> {
    let opened: Promise<FileChooser | undefined> | undefined;
    await this.click(point, signal, (page) => {
      opened = page.waitForEvent('filechooser', { timeout: CHOOSER_TIMEOUT_MS }).catch(() => undefined);
    });
    await this.tabs.use(signal, async (tab) => {
      const chooser = await opened;
      signal.throwIfAborted();
      if (!chooser) throw noChooser();
      await tab.unlessDialog(chooser.setFiles({ name, mimeType: mediaTypeOf(name), buffer: content }));
    });
  }

  async download(point: Point, signal: AbortSignal): Promise<Downloaded> {
    const within = (ms: number): AbortSignal => AbortSignal.any([signal, AbortSignal.timeout(ms)]);
    const started = new Promise<Download>((resolve) => (this.awaited = resolve));
    try {
      await this.click(point, signal);
      const download = await abortable(started, within(DOWNLOAD_START_TIMEOUT_MS)).catch(() => {
        throw newError.TARGET_NOT_FOUND(
          `The click started no download within ${DOWNLOAD_START_TIMEOUT_MS / 1000} s.`,
          'Look at what the page shows instead.',
        );
      });
      const content = await abortable(download.createReadStream(), within(DOWNLOAD_TIMEOUT_MS)).catch(
        (error: unknown) => {
          throw newError.TRANSFER_FAILED(`The download did not finish (${messageOf(error)}).`, 'Try again.');
        },
      );
      return { name: download.suggestedFilename(), content, discard: () => discard(download) };
    } catch (error) {
      void started.then(discard);
      signal.throwIfAborted();
      throw error;
    } finally {
      this.awaited = undefined;
    }
  }

  private click({ x, y }: Point, signal: AbortSignal, before?: (page: Page) => void): Promise<void> {
    return this.tabs.use(signal, async (tab) => {
      if (tab.popup) throw covered();
      before?.(tab.page);
      await tab.unlessDialog(tab.page.mouse.click(x, y));
    });
  }
}

const discard = (download: Download): Promise<void> =>
  download
    .cancel()
    .then(() => download.delete())
    .catch(() => undefined);
