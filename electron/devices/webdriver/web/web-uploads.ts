import { poll } from '#shared/poll';
import { CHOOSER_TIMEOUT_MS, noChooser } from '../../browser/file-transfer';
import { mediaTypeOf } from '../../browser/media-types';
import type { Uploads } from '../../device';
import { unless } from '../client';
import type { Session } from '../remote-session';
import type { WebInput } from './web-input';

const CHOOSER = "window[Symbol.for('tapwarden.chooser')]";

/** Takes the click on a file field, in place of the browser's dialog. A page may also click a field that is in no document. */
const WATCH = `const chooser = (${CHOOSER} = { undo: [] });
  const watch = (view) => {
    const take = (event) => {
      const [field] = event.composedPath();
      if (field.type !== 'file') return;
      event.preventDefault();
      chooser.field = field;
    };
    view.addEventListener('click', take, true);
    chooser.undo.push(() => view.removeEventListener('click', take, true));
    const fields = view.HTMLInputElement.prototype;
    for (const name of ['click', 'showPicker']) {
      const original = fields[name];
      fields[name] = function () { return this.type === 'file' ? void (chooser.field = this) : original.call(this); };
      chooser.undo.push(() => (fields[name] = original));
    }
    for (const { contentDocument } of view.document.querySelectorAll('iframe')) if (contentDocument) watch(contentDocument.defaultView);
  };
  watch(window);`;
const UNWATCH = `${CHOOSER}?.undo.forEach((undo) => undo()); delete ${CHOOSER};`;
const SET_FILE = `const [name, type, base64] = arguments;
  const { field } = ${CHOOSER};
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  field.files = transfer.files;
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));`;
const UNWATCH_TIMEOUT_MS = 3000;

/** The file's bytes go to the page, because the browser may be on another computer. */
export const webUploads = (session: Session, input: WebInput): Uploads => ({
  upload: async (point, { name, content }, signal) => {
    const run = (script: string, ...args: string[]): Promise<unknown> =>
      session.input('execute/sync', { script, args }, signal).catch(unless('unexpected alert open'));
    await run(WATCH);
    try {
      await input.clickWith(point, [], signal);
      const { value: isAsked } = await poll(() => run(`return Boolean(${CHOOSER}?.field)`), {
        until: Boolean,
        timeoutMs: CHOOSER_TIMEOUT_MS,
        intervalMs: 100,
        signal,
      });
      if (!isAsked) throw noChooser();
      await run(SET_FILE, name, mediaTypeOf(name), content.toString('base64'));
    } finally {
      await session
        .ifOpen(
          'POST',
          'execute/sync',
          { script: UNWATCH, args: [] },
          AbortSignal.timeout(UNWATCH_TIMEOUT_MS),
        )
        .catch(() => undefined);
    }
  },
});
