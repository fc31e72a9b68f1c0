import { create } from 'zustand';
import { newError } from '#shared/errors';
import type { Frame } from '#shared/screen/model';
import { call } from '../api/client';
import { withUpload } from '../api/upload';
import { report } from '../ui/alert';
import { pickFiles } from '../ui/pick-files';
import { show } from './app-store';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

export const useDump = create<{ name?: string; frame?: Frame; isOpening?: boolean }>(() => ({}));

export const closeDump = (): void => useDump.setState({}, true);

/** Opens a dump, a dump with its screenshot, or a screenshot for the dump that is open. */
export function openDump(files: File[]): Promise<void> {
  useDump.setState({ isOpening: true });
  return read(files).finally(() => useDump.setState({ isOpening: false }));
}

async function read(files: File[]): Promise<void> {
  const large = files.find(({ size }) => size > MAX_FILE_BYTES);
  if (large) throw newError.USAGE(`${large.name} is larger than 16 MB.`, 'Check that it is the right file.');
  const picture = files.find(({ type }) => type.startsWith('image/'));
  const dump = files.find(({ type }) => !type.startsWith('image/'));
  const screen = dump
    ? await withUpload(dump, (path) => call('dumps.read', { path }))
    : useDump.getState().frame?.screen;
  if (!screen) throw newError.USAGE('A screenshot needs its dump.', 'Choose the XML file together with it.');

  let frame: Frame = { screen };
  if (picture) {
    const { width, height } = await createImageBitmap(picture).catch(() => {
      throw newError.USAGE(`${picture.name} is not an image that can be read.`, 'Save it as PNG or JPEG.');
    });
    // A dump knows only its own window, which may be a dialog. A smaller screenshot has been scaled down.
    const scale = Math.max(1, screen.width / width, screen.height / height);
    frame = {
      screen: { ...screen, width: width * scale, height: height * scale },
      image: new Uint8Array(await picture.arrayBuffer()),
    };
  }
  useDump.setState({ frame, ...(dump && { name: dump.name }) });
  show('dump');
}

export const chooseDump = (): void =>
  pickFiles(
    { accept: '.xml,.uix,.txt,image/*', multiple: true },
    (files) => void openDump(files).catch(report),
  );
