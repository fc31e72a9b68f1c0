import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { addAbortSignal } from 'node:stream';
import { z } from 'zod';
import type { DeviceInfo } from '#shared/devices';
import { newError } from '#shared/errors';
import { SHARED_PREFIX } from '#shared/sharing';
import { capsSchema } from '#shared/webdriver';
import type { Device, InstallOptions } from '../../device';
import { Client, type HttpReply, type Method, type SendOptions, shaped } from '../../webdriver/client';
import { platforms } from '../../webdriver/platforms';
import type { Server } from '../../webdriver/server';
import { routes, streamStatus } from '../protocol';
import { descriptiveCaps } from '../session-caps';
import type { Borrowing } from './adb';
import { reasonIn, type Send } from './relay-client';

const createdSchema = z.object({ sessionId: z.uuid(), capabilities: capsSchema });

/** Sends every request over the link, whatever its address says. It opens no connection of its own. */
class LinkClient extends Client {
  constructor(
    server: Server,
    private readonly link: Send,
    mask: (text: string) => string,
  ) {
    super(server, mask);
  }

  override async send(
    method: Method,
    route: string,
    body: object | undefined,
    options: SendOptions,
  ): Promise<unknown> {
    if (route !== 'session') return super.send(method, route, body, options);
    const { sessionId, capabilities } = shaped(createdSchema, await super.send(method, route, {}, options));
    return { sessionId, capabilities: descriptiveCaps(capabilities) };
  }

  override async open(
    { pathname }: URL,
    { method, body }: Parameters<Client['open']>[1],
    signal: AbortSignal,
  ): Promise<HttpReply> {
    const isVideo = pathname === routes.video;
    const { status, stream } = await this.link(
      isVideo
        ? { route: routes.video }
        : {
            route: routes.webDriver,
            detail: `${method} ${pathname}`,
            body: typeof body === 'string' ? body : '',
          },
      signal,
    );
    const type = isVideo && status === 200 ? 'multipart/x-mixed-replace' : 'application/json';
    return { statusCode: status, headers: { 'content-type': type }, body: addAbortSignal(signal, stream) };
  }

  override readonly sendBuild = async (
    file: string,
    options: InstallOptions,
    signal: AbortSignal,
  ): Promise<void> => {
    const found = await stat(file);
    if (!found.isFile())
      throw newError.INSTALL_FAILED('A folder cannot be sent to a shared device.', 'Zip it, or name an IPA.');
    const body = createReadStream(file);
    try {
      const detail = JSON.stringify({
        extension: path.extname(file).toLowerCase(),
        bytes: found.size,
        options,
      });
      const { status, stream } = await this.link({ route: routes.install, detail, body }, signal);
      const reason = await reasonIn(addAbortSignal(signal, stream));
      if (status === streamStatus.unreachable)
        throw newError.INSTALL_FAILED("The build was not installed. The lender's terminal says why.");
      if (status !== 200) throw newError.INSTALL_FAILED(reason);
    } finally {
      body.destroy();
    }
  };
}

/** The platform's driver on the lender's session. */
export function borrowWebDriver({ id, offer, send, context }: Borrowing, info: DeviceInfo): Device {
  const address = `shared://${id.slice(SHARED_PREFIX.length)}`;
  const server: Server = {
    address,
    caps: offer.hasLiveVideo ? { mjpegScreenshotUrl: address + routes.video } : {},
    idleSeconds: offer.idleSeconds,
  };
  const client = new LinkClient(server, send, context.secrets.mask);
  return new platforms[offer.platform].Device({ ...context, info, server, client, isFirstCopy: false });
}
