import { Parser } from '@devicefarmer/adbkit';
import { abortable } from '#shared/abort';
import { quoted, shorten } from '#shared/text';
import { sha256 } from '../../../system/hash';
import type { AndroidDevice } from '../../android/android-device';
import { phoneKey } from '../../android/identity';
import { ignore, onInputEnd } from '../http2';
import { DETAIL_HEADER, routes } from '../protocol';
import { type Exchange, type Lent, notAllowed, respond } from './serve';
import type { Usage } from './usage';

/**
 * The services that stay on the device. The adb server itself would answer `host:…`, even after a device has been
 * chosen, and `reverse:` leads to this computer's ports. `tcp:` takes no host, so it is the device's own port.
 */
const DEVICE_SERVICE =
  /^(?:(?:shell(?:,v2,raw)?|exec):[^\0]+|sync:|tcp:\d{1,5}|localabstract:[\w.-]{1,100})$/;

/** The borrower names only a service. The adb server and the serial are the lender's choice. */
export function lendAdb({ id, identity, parts: { shell, scrcpyFile } }: AndroidDevice, usage: Usage): Lent {
  async function openService({ stream, signal }: Exchange): Promise<void> {
    const service = String(await abortable(new Parser(stream).readValue(), signal));
    if (!DEVICE_SERVICE.test(service))
      throw notAllowed(`The adb service ${quoted(shorten(service, 60))} is not shared.`);
    await usage.until(signal);
    const device = await shell.openService(service, signal);
    if (stream.destroyed || stream.closed) return void device.destroy();
    stream.respond({ ':status': 200 });
    signal.addEventListener('abort', () => device.destroy());
    // adb has no half-close, so the end of either direction is the end of both.
    onInputEnd(stream, () => device.end(() => device.destroy()), ignore);
    device.once('close', () => stream.unpipe(device).resume().end());
    stream.pipe(device, { end: false });
    device.pipe(stream, { end: false });
  }

  async function sendScrcpy(exchange: Exchange): Promise<void> {
    const { version, bytes } = await scrcpyFile(exchange.signal);
    respond(exchange, 200, bytes, { [DETAIL_HEADER]: version });
  }

  return {
    offer: {
      protocol: 'adb',
      platform: 'android',
      fingerprint: sha256(phoneKey(identity, id)),
      isWireless: shell.isWireless,
    },
    handlers: { [routes.adb]: openService, [routes.scrcpy]: sendScrcpy },
  };
}
