import { randomUUID } from 'node:crypto';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { connect } from 'node:http2';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { newError } from '#shared/errors';
import { type Offer, offerSchema, sharedId, type ShareToken } from '#shared/sharing';
import { formatHolder, type Locks, type Release } from '../../../storage/locks';
import type { LogFile } from '../../../storage/log-file';
import type { ShareTokens } from '../../../storage/share-tokens';
import { ignore, prepared, sessionOptions } from '../http2';
import { linkOver, socketOptions } from '../link';
import { handshakeStatus, LENDER_HEADER, OFFER_HEADER, SUBPROTOCOL } from '../protocol';
import { ACCEPTING_LOCK } from '../relay-file';
import { listen, type Listener, type ListenOptions } from './listener';
import { type Link, openRelay, type Relay } from './relay';

/** Another process may revoke a token. */
const REVOCATION_CHECK_MS = 1000;

interface AcceptorServices {
  home: string;
  locks: Locks;
  log: LogFile;
  shareTokens: ShareTokens;
}

/** Accepts the lenders that have a token, and holds their links for every process of the data folder. */
export class Acceptor {
  onChange?: (device: string, isConnected: boolean) => void;
  private readonly webSockets = new WebSocketServer({ noServer: true, ...socketOptions });

  static async start(services: AcceptorServices, options: ListenOptions): Promise<Acceptor> {
    const release = await services.locks.take(ACCEPTING_LOCK);
    if (typeof release !== 'function')
      throw newError.PORT_IN_USE(
        `Shared devices are accepted already, by ${formatHolder(release)}.`,
        'Its devices can be used here too.',
      );
    let listener: Listener | undefined;
    try {
      listener = await listen(options);
      const links = new Map<string, Link>();
      return new Acceptor(services, listener, links, await openRelay(services.home, links), release);
    } catch (error) {
      listener?.close();
      await release();
      throw error;
    }
  }

  private constructor(
    private readonly services: AcceptorServices,
    private readonly listener: Listener,
    /** By the id of their token. */
    private readonly links: Map<string, Link>,
    private readonly relay: Relay,
    private readonly release: Release,
  ) {
    listener.server.on('upgrade', (request, socket, head) => {
      socket.on('error', ignore);
      void this.upgrade(request, socket, head)
        .catch((error: unknown) => (services.log.fault('Accepting a device', error), 500))
        .then((status) => status && refuse(socket, status));
    });
  }

  get url(): string {
    return this.listener.url;
  }

  /** Ends the links whose tokens are gone, and all of them if the tokens cannot be read. */
  async dropRevoked(): Promise<void> {
    const tokens = await this.services.shareTokens.list().catch(() => []);
    for (const [id, { session }] of this.links)
      if (!tokens.some((token) => token.id === id)) session.destroy();
  }

  async close(): Promise<void> {
    this.webSockets.close();
    this.listener.close();
    await this.relay.close().finally(this.release);
  }

  /** Returns the status, if it refuses. */
  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<number | undefined> {
    const [{ headers }, { shareTokens }] = [request, this.services];
    const token = await shareTokens.withToken(headers.authorization?.replace(/^Bearer /, '') ?? '');
    if (!token) return handshakeStatus.badToken;
    const [offer, lender] = [offerIn(String(headers[OFFER_HEADER])), String(headers[LENDER_HEADER])];
    if (!offer || headers['sec-websocket-protocol'] !== SUBPROTOCOL) return handshakeStatus.otherVersion;
    if (!(await shareTokens.bind(token.id, offer))) return handshakeStatus.otherDevice;
    // A lender may notice a lost link first, and then replaces its own. Two lenders would replace each other without end.
    if ((this.links.get(token.id)?.lender ?? lender) !== lender) return handshakeStatus.tokenInUse;
    this.webSockets.handleUpgrade(request, socket, head, (webSocket) => this.adopt(token, lender, webSocket));
    return undefined;
  }

  private adopt(token: ShareToken, lender: string, socket: WebSocket): void {
    const { links } = this;
    const stream = linkOver(socket);
    const session = prepared(connect('http://lender', { ...sessionOptions, createConnection: () => stream }));
    const link = { id: randomUUID(), lender, session };
    const checking = setInterval(() => void this.dropRevoked(), REVOCATION_CHECK_MS);
    links.get(token.id)?.session.destroy();
    links.set(token.id, link);
    session.once('close', () => socket.terminate());
    socket.once('close', () => {
      clearInterval(checking);
      session.destroy();
      if (links.get(token.id) === link && links.delete(token.id)) void this.announce(token, false);
    });
    void this.announce(token, true);
  }

  private async announce({ name }: ShareToken, isConnected: boolean): Promise<void> {
    const { log } = this.services;
    await this.relay.publish().catch((error: unknown) => log.fault('Listing the shared devices', error));
    log.write(`A shared device has ${isConnected ? 'connected' : 'disconnected'}.`);
    this.onChange?.(sharedId(name), isConnected);
  }
}

function refuse(socket: Duplex, status: number): void {
  socket.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`,
    () => socket.destroy(),
  );
}

function offerIn(header: string): Offer | undefined {
  try {
    const offer = offerSchema.parse(JSON.parse(Buffer.from(header, 'base64url').toString()));
    return offer.protocol === 'adb' && offer.platform !== 'android' ? undefined : offer;
  } catch {
    return undefined;
  }
}
