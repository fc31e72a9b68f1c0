import type { Http2Session, Http2Stream, SessionOptions } from 'node:http2';

const MEGABYTE = 2 ** 20;
/** How far a sender may be ahead of the reader. It allows 5 MB/s when a round trip takes 200 ms. */
const STREAM_WINDOW = MEGABYTE;
export const SESSION_WINDOW = 16 * MEGABYTE;

export const sessionOptions: SessionOptions = {
  settings: { enablePush: false, initialWindowSize: STREAM_WINDOW, maxConcurrentStreams: 256 },
  // In megabytes.
  maxSessionMemory: 128,
};

export const ignore = (): undefined => undefined;

/** An error closes the session and its streams, which is how their users learn of it. */
export function prepared<Session extends Http2Session>(session: Session): Session {
  session.on('error', ignore);
  session.once('localSettings', () => session.destroyed || session.setLocalWindowSize(SESSION_WINDOW));
  return session;
}

/** Without an error, the other side could take the data so far for all of it. */
export const reset = (stream: Http2Stream): void => void stream.destroy(new Error('The stream was reset.'));

/** Calls one of the two, once. Node also emits `end` for a stream that was reset, or whose connection was lost. */
export function onInputEnd(stream: Http2Stream, onComplete: () => void, onBroken: () => void): void {
  let isComplete = false;
  stream.once('end', () => {
    isComplete = !stream.destroyed && !stream.rstCode;
    if (isComplete) onComplete();
  });
  stream.once('close', () => isComplete || onBroken());
}
