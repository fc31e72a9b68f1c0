import { EventEmitter, once } from 'node:events';
import type {
  ClientHttp2Session,
  ClientHttp2Stream,
  IncomingHttpHeaders,
  IncomingHttpStatusHeader,
} from 'node:http2';
import { createConnection } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import { abortable } from '#shared/abort';
import { newError, type TapwardenError } from '#shared/errors';
import { sharedId, type ShareToken } from '#shared/sharing';
import { oneLine, shorten } from '#shared/text';
import type { Locks } from '../../../storage/locks';
import { readText } from '../../../system/files';
import { readUpTo } from '../../../system/streams';
import { ignore, prepared, reset, sessionOptions } from '../http2';
import { DETAIL_HEADER, type Route, streamStatus } from '../protocol';
import {
  ACCEPTING_LOCK,
  DEVICE_HEADER,
  KEY_HEADER,
  type RelayAddress,
  relayFile,
  relaySchema,
} from '../relay-file';
import { LinkStream } from './link-stream';

const MAX_REASON_BYTES = 4096;

export interface LinkRequest {
  route: Route;
  detail?: string;
  /** The whole body. */
  body?: string | Readable;
  /** In place of `body`: its start, after which the stream stays open for writing. */
  head?: Buffer;
}

export interface LinkResponse {
  status: number;
  detail: string;
  /** The caller destroys it. */
  stream: Duplex;
}

/** Sends one request to a lender, once. The signal counts until the response begins. */
export type Send = (request: LinkRequest, signal: AbortSignal) => Promise<LinkResponse>;

export const notConnected = (id: string): TapwardenError =>
  newError.SHARE_OFFLINE(
    `${id} is not connected.`,
    'Check that "tapwarden share" is running at its lender, and that devices are accepted here.',
  );

/** This process's connection to the one that accepts devices, which may be itself. Emits `lost` when that ends. */
export class RelayClient extends EventEmitter<{ lost: [] }> {
  private connection?: Promise<{ session: ClientHttp2Session; key: string } | undefined>;

  constructor(
    private readonly home: string,
    private readonly locks: Locks,
  ) {
    super();
  }

  async links(): Promise<RelayAddress['links']> {
    return ((await this.connected()) && (await this.address())?.links) ?? {};
  }

  /** It is bound to the token's id, so that a name that is given again never leads a run to another device. */
  senderFor({ id: token, name }: ShareToken): Send {
    const id = sharedId(name);
    return async ({ route, detail = '', body, head }, signal) => {
      const { session, key } = (await abortable(this.connected(), signal)) ?? {};
      signal.throwIfAborted();
      if (!session || session.destroyed || session.closed) throw notConnected(id);
      const inner = session
        .request({
          ':method': 'POST',
          ':path': route,
          [KEY_HEADER]: key,
          [DEVICE_HEADER]: token,
          [DETAIL_HEADER]: encodeURIComponent(detail),
        })
        .on('error', ignore);
      const stream = new LinkStream(inner, () => notConnected(id));
      if (head) stream.write(head);
      else if (typeof body === 'object') body.on('error', () => reset(inner)).pipe(stream);
      else stream.end(body);
      try {
        const headers = await abortable(responseOf(inner, id), signal);
        const status = headers[':status'] ?? 0;
        await abortable(throwIfRefused(id, status, stream), signal);
        return { status, detail: String(headers[DETAIL_HEADER]), stream };
      } catch (error) {
        if (signal.aborted) reset(inner);
        stream.destroy();
        throw error;
      }
    };
  }

  async close(): Promise<void> {
    (await this.connection)?.session.destroy();
  }

  private connected(): NonNullable<RelayClient['connection']> {
    return (this.connection ??= this.connect().catch(() => (this.connection = undefined)));
  }

  private async connect(): Promise<{ session: ClientHttp2Session; key: string }> {
    const address = await this.address();
    // A killed process leaves its address behind, and another user could make a socket there.
    if (!address || !(await this.locks.holderOf(ACCEPTING_LOCK)))
      throw new Error('No process accepts devices.');
    const { connect } = await import('node:http2');
    const session = prepared(
      connect('http://relay', {
        ...sessionOptions,
        createConnection: () => createConnection(address.socket),
      }),
    );
    await once(session, 'connect');
    session.once('close', () => {
      this.connection = undefined;
      this.emit('lost');
    });
    return { session, key: address.key };
  }

  private address(): Promise<RelayAddress | undefined> {
    return readText(relayFile(this.home))
      .then((text) => relaySchema.parse(JSON.parse(text)))
      .catch(ignore);
  }
}

const responseOf = (
  stream: ClientHttp2Stream,
  id: string,
): Promise<IncomingHttpHeaders & IncomingHttpStatusHeader> =>
  new Promise(
    (resolve, reject) => void stream.once('response', resolve).once('close', () => reject(notConnected(id))),
  );

/** The lender's own words, in a length that fits a message. */
export async function reasonIn(stream: Duplex): Promise<string> {
  return shorten(oneLine(String((await readUpTo(stream, MAX_REASON_BYTES)) ?? '')), 500);
}

async function throwIfRefused(id: string, status: number, stream: Duplex): Promise<void> {
  if (status === streamStatus.offline) throw notConnected(id);
  if (status === streamStatus.busy)
    throw newError.DEVICE_BUSY(
      `${id} is being used on its lender's computer, or by another session.`,
      'Wait for that to end.',
    );
  if (status === streamStatus.refused)
    throw newError.NOT_SUPPORTED(`The lender of ${id} does not allow that. ${await reasonIn(stream)}`);
}
