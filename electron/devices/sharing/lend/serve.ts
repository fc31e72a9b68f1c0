import { createServer, type OutgoingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import { Readable } from 'node:stream';
import type { WebSocket } from 'ws';
import { explain, newError, stopped, TapwardenError } from '#shared/errors';
import type { Offer } from '#shared/sharing';
import { ignore, prepared, reset, sessionOptions } from '../http2';
import { linkOver } from '../link';
import { DETAIL_HEADER, type Route, streamStatus } from '../protocol';

/** One request of the borrower. */
export interface Exchange {
  stream: ServerHttp2Stream;
  detail: string;
  /** Aborts when the stream has closed, for whatever reason. */
  signal: AbortSignal;
}

/** A device as it is lent. */
export interface Lent {
  offer: Omit<Offer, 'name' | 'simulated' | 'onDemand'>;
  handlers: Partial<Record<Route, (exchange: Exchange) => Promise<void>>>;
  close?(): Promise<void>;
}

/** The only error whose words go to the borrower. Others may name this computer's hosts, paths and processes. */
export const notAllowed = (why: string, next?: string): TapwardenError => newError.DENIED(why, next);

/** The request's body. Leaving the stream's own iterator would destroy the stream, and with it the response. */
export const bodyOf = ({ stream }: Exchange): Readable =>
  Readable.from(stream.iterator({ destroyOnReturn: false }), { objectMode: false });

export function respond(
  { stream }: Exchange,
  status: number,
  body: string | Buffer,
  headers?: OutgoingHttpHeaders,
): void {
  if (stream.destroyed || stream.closed) return;
  stream.respond({ ':status': status, ...headers });
  stream.resume().end(body);
}

/** Answers the borrower's requests until the socket closes. `onRefused` learns of each one that was not allowed. */
export function serve(socket: WebSocket, { handlers }: Lent, onRefused: (why: string) => void): void {
  const server = createServer(sessionOptions).on('session', (session) => {
    prepared(session).once('close', () => socket.terminate());
    socket.once('close', () => session.destroy());
  });
  server.on('stream', (stream, headers) => {
    const closed = new AbortController();
    stream
      .on('error', ignore)
      .once('close', () => closed.abort(stopped('The borrower has closed the stream.')));
    const exchange = { stream, detail: '', signal: closed.signal };
    const handle = async (): Promise<void> => {
      const handler = Object.entries(handlers).find(([route]) => route === headers[':path'])?.[1];
      if (!handler) throw notAllowed('This device has no such function.');
      await handler({ ...exchange, detail: decodeURIComponent(String(headers[DETAIL_HEADER] ?? '')) });
    };
    handle().catch((thrown: unknown) => {
      const error = TapwardenError.from(thrown);
      if (stream.headersSent) return reset(stream);
      if (error.code !== 'DENIED')
        return respond(
          exchange,
          error.code === 'DEVICE_BUSY' ? streamStatus.busy : streamStatus.unreachable,
          '',
        );
      onRefused(error.message);
      respond(exchange, streamStatus.refused, explain(error));
    });
  });
  server.emit('connection', linkOver(socket));
}
