/**
 * The lender opens a WebSocket, and inside it the roles are reversed: it carries HTTP/2, of which the borrower is the
 * client. So only the borrower can open a stream, and each stream has its own flow control.
 */
export const SUBPROTOCOL = 'tapwarden-share.1';

/** Headers of the WebSocket's request: the `Offer` as JSON in base64url, and a random id of the lender's process. */
export const [OFFER_HEADER, LENDER_HEADER] = ['tapwarden-offer', 'tapwarden-lender'];

/** Why the WebSocket was refused. */
export const handshakeStatus = {
  badToken: 401,
  otherDevice: 403,
  tokenInUse: 409,
  otherVersion: 426,
} as const;

/** What the borrower can ask for. Each is a POST. */
export const routes = {
  /** The body begins with the name of a device's service, framed as adb frames it. The rest is that service's stream. */
  adb: '/adb',
  /** The lender's scrcpy server. Its version is in `detail`. */
  scrcpy: '/scrcpy',
  /** `detail` is a WebDriver request's method and path. */
  webDriver: '/webdriver',
  video: '/video',
  /** The body is a build. `detail` has its file name and the options, as JSON. */
  install: '/install',
} as const;
export type Route = (typeof routes)[keyof typeof routes];

/** A header of both requests and responses, URL-encoded. */
export const DETAIL_HEADER = 'tapwarden-detail';

/** Why a stream was not served. The body of `refused` says what is not allowed. */
export const streamStatus = { refused: 403, busy: 409, unreachable: 503, offline: 504 } as const;
