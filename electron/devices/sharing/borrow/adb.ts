import { isDeepStrictEqual } from 'node:util';
import { withDeadline } from '#shared/abort';
import type { Offer } from '#shared/sharing';
import { readUpTo } from '../../../system/streams';
import { disconnected } from '../../android/adb/errors';
import { type AdbTransport, framed } from '../../android/adb/server';
import { Shell } from '../../android/adb/shell';
import { AndroidDevice } from '../../android/android-device';
import { identify } from '../../android/identity';
import { MAX_FILE_BYTES, type ServerFile, serverFile } from '../../android/scrcpy/server-file';
import type { Device } from '../../device';
import type { ProviderContext } from '../../provider';
import { ignore } from '../http2';
import { routes } from '../protocol';
import { notConnected, type Send } from './relay-client';

const ANSWER_TIMEOUT_MS = 15_000;

export interface Borrowing {
  id: string;
  offer: Offer;
  send: Send;
  context: ProviderContext;
}

/** The Android driver on the lender's streams. Returns `earlier` if the same phone has come back. */
export async function borrowAdb(
  { id, offer, send, context }: Borrowing,
  earlier: Device | undefined,
  signal: AbortSignal,
): Promise<Device> {
  const inTime = <Result>(
    outer: AbortSignal,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> =>
    withDeadline({ ms: ANSWER_TIMEOUT_MS, signal: outer, onTimeout: () => notConnected(id) }, work);
  const transport: AdbTransport = {
    isWireless: () => offer.isWireless === true,
    open: async (_, service, outer) => {
      const { status, stream } = await inTime(outer, (inner) =>
        send({ route: routes.adb, head: framed(service) }, inner),
      );
      if (status === 200) return stream;
      stream.destroy();
      throw disconnected(id);
    },
  };
  // The lender's comes first, because it is the one that the lender has chosen for this phone. It runs only there.
  const scrcpyFile = async (outer: AbortSignal): Promise<ServerFile> =>
    (await inTime(outer, (inner) => lendersScrcpy(send, inner)).catch(ignore)) ??
    serverFile(context.env, context.home, outer);

  const shell = new Shell(transport, id);
  const found = await identify(shell, signal);
  // With the serial of one of this computer's own phones, a lender could change what is stored about that phone.
  const identity = { ...found, hardwareSerial: `${id} ${found.hardwareSerial}` };
  return earlier instanceof AndroidDevice && isDeepStrictEqual(earlier.identity, identity)
    ? earlier
    : new AndroidDevice(shell, identity, context, scrcpyFile);
}

async function lendersScrcpy(send: Send, signal: AbortSignal): Promise<ServerFile | undefined> {
  const { status, detail: version, stream } = await send({ route: routes.scrcpy }, signal);
  const bytes = await readUpTo(stream, MAX_FILE_BYTES);
  return status === 200 && bytes && /^3(\.\d{1,2}){1,2}$/.test(version) ? { version, bytes } : undefined;
}
