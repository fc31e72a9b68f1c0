import type { PracticeProfile } from '#shared/devices';
import { Thread } from '../system/thread';
import type { Listener } from './adb/listen';
import type { jobs } from './practice.thread';

export type { Listener };

/** The phone draws its screen and encodes video, which must not block whoever drives it. */
const thread = new Thread<typeof jobs>('practice');

function listenerAt(port: number): Listener {
  // As with a server in this thread, an open port keeps the process alive, and its errors are uncaught.
  void thread.call('untilClosed', port);
  return { port, close: () => thread.call('close', port) };
}

/** The built-in phone, behind an adb server of its own. It keeps its state in the data folder. */
export const startBuiltInPhone = (home: string): Promise<Listener> =>
  thread.call('openBuiltIn', home).then(listenerAt);

/** A fresh phone for `adb connect`. */
export const startConnectablePhone = (port: number, profile: PracticeProfile): Promise<Listener> =>
  thread.call('openConnectable', port, profile).then(listenerAt);

/** The built-in iPhone, behind a WebDriver server of its own. It keeps its state in the data folder. */
export const startBuiltInIphone = (home: string): Promise<Listener> =>
  thread.call('openIphone', 0, home).then(listenerAt);

/** A fresh iPhone for any WebDriver client. */
export const startConnectableIphone = (port: number): Promise<Listener> =>
  thread.call('openIphone', port).then(listenerAt);
