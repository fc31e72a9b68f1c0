import { WebSocket } from 'ws';
import { messageOf, newError, type TapwardenError } from '#shared/errors';
import type { Offer } from '#shared/sharing';
import { isLoopback } from '../../../system/http';
import { socketOptions } from '../link';
import { handshakeStatus, LENDER_HEADER, OFFER_HEADER, SUBPROTOCOL } from '../protocol';

const HANDSHAKE_TIMEOUT_MS = 8000;

export interface Borrower {
  url: URL;
  token: string;
  /** The certificates to trust in place of the usual ones, as PEM. */
  ca?: Buffer;
}

/** The errors do not repeat the text, which may have a token in it. */
export function borrowerUrl(text: string): URL {
  const written = text.trim().replace(/^http/i, 'ws');
  const url = /^wss?:\/\//i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  if (!url)
    throw newError.USAGE('--to is not a WebSocket address.', 'Give one such as wss://qa.example.com:7656.');
  if (url.username || url.password || url.search || url.hash)
    throw newError.USAGE(
      'The address must have no user, query or fragment.',
      'The token is asked for separately.',
    );
  if (url.protocol === 'ws:' && !isLoopback(url))
    throw newError.USAGE(
      `Sharing with ${url.host} needs TLS.`,
      'Use wss://. The other side needs a certificate.',
    );
  return url;
}

/**
 * One attempt. `onOpen` is called before the first message can arrive. Resolves when the open socket has closed.
 * `SHARE_OFFLINE` means that another attempt may succeed. Redirects are not followed, because the token would follow.
 */
export function dial(
  { url, token, ca }: Borrower,
  { offer, lender }: { offer: Offer; lender: string },
  onOpen: (socket: WebSocket) => void,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const headers = {
    authorization: `Bearer ${token}`,
    [OFFER_HEADER]: Buffer.from(JSON.stringify(offer)).toString('base64url'),
    [LENDER_HEADER]: lender,
  };
  const socket = new WebSocket(url, SUBPROTOCOL, {
    ...socketOptions,
    headers,
    ca,
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
  });
  const hangUp = (): void => socket.terminate();
  signal.addEventListener('abort', hangUp);
  return new Promise<void>((resolve, reject) => {
    let isOpen = false;
    socket.once('open', () => ((isOpen = true), onOpen(socket)));
    socket.once(
      'unexpected-response',
      (_, { statusCode = 0 }) => (reject(refusal(url, statusCode)), hangUp()),
    );
    socket.on('error', (error) => isOpen || reject(failure(url, error)));
    socket.once('close', () => resolve());
  }).finally(() => signal.removeEventListener('abort', hangUp));
}

function refusal({ host }: URL, status: number): TapwardenError {
  switch (status) {
    case handshakeStatus.badToken:
      return newError.SHARE_REFUSED(
        `${host} does not know this token. It may have been revoked.`,
        'Ask for a new one.',
      );
    case handshakeStatus.otherDevice:
      return newError.SHARE_REFUSED('This token belongs to another device.', 'Ask for a token for this one.');
    case handshakeStatus.otherVersion:
      return newError.SHARE_REFUSED(
        `${host} has another version of the sharing protocol.`,
        'Update Tapwarden on both computers.',
      );
    case handshakeStatus.tokenInUse:
      return newError.SHARE_OFFLINE(`Another "tapwarden share" is connected to ${host} with this token.`);
    default:
      return status >= 500
        ? newError.SHARE_OFFLINE(`${host} answered with HTTP ${status}.`)
        : newError.CONNECT_FAILED(`${host} does not accept devices (HTTP ${status}).`, 'Check the address.');
  }
}

function failure({ host }: URL, error: NodeJS.ErrnoException): TapwardenError {
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(error.code ?? ''))
    return newError.CONNECT_FAILED(
      `The certificate of ${host} is not trusted (${messageOf(error)}).`,
      'Check the address. If the other side made the certificate itself, name it with --ca.',
    );
  if (error.code === 'EPROTO' || error.code?.startsWith('ERR_SSL'))
    return newError.CONNECT_FAILED(`${host} does not answer with TLS.`, 'Check the address and the port.');
  return newError.SHARE_OFFLINE(`${host} cannot be reached (${messageOf(error) || (error.code ?? '')}).`);
}
