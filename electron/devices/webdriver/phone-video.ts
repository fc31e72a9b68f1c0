import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { sleep } from '#shared/abort';
import type { VideoPacket } from '#shared/devices';
import { newError } from '#shared/errors';
import { isLoopback } from '../../system/http';
import type { RecordOptions, Transferred, Video } from '../device';
import { shaped } from './client';
import { mirrorMjpeg } from './mjpeg';
import { capOf, textCapOf } from './server';
import { noSession, type Session } from './remote-session';

/** Appium's screen recording, and the MJPEG stream that its drivers serve on a port of their own. */
export class PhoneVideo implements Video {
  /** `usualPort` is where the stream is if nothing says so. */
  constructor(
    private readonly session: Session,
    private readonly recordingOptions: object,
    private readonly usualPort?: number,
  ) {}

  /** A grid's usual port would be that of its hub, and not of the node that has the device. */
  get streamUrl(): URL | undefined {
    const { caps, client, cloud } = this.session;
    const [named, server] = [
      textCapOf(client.server.caps, 'mjpegScreenshotUrl'),
      new URL(client.server.address),
    ];
    if (named !== undefined) return URL.canParse(named) ? new URL(named) : undefined;
    const port = Number(capOf(caps, 'mjpegServerPort') ?? (isLoopback(server) ? this.usualPort : undefined));
    return !cloud && port > 0 && port < 65_536 ? new URL(`http://${server.hostname}:${port}/`) : undefined;
  }

  /** Watching opens no session, and does not keep one open. */
  async *mirror(signal: AbortSignal): AsyncGenerator<VideoPacket> {
    const [{ open, client }, url] = [this.session, this.streamUrl];
    if (!open) throw noSession();
    if (!url) throw newError.RECORDING_FAILED('This server has no live video.');
    try {
      yield* mirrorMjpeg(client, url, AbortSignal.any([signal, open.ended]));
    } catch (error) {
      open.ended.throwIfAborted();
      throw error;
    }
  }

  async record(durationMs: number, file: string, { signal, finish }: RecordOptions): Promise<Transferred> {
    const options = { ...this.recordingOptions, forceRestart: true, timeLimit: Math.ceil(durationMs / 1000) };
    await this.session.post('appium/start_recording_screen', { options }, signal);
    await sleep(durationMs, AbortSignal.any([signal, finish ?? []].flat())).catch(() =>
      signal.throwIfAborted(),
    );
    const mp4 = Buffer.from(
      shaped(z.string(), await this.session.post('appium/stop_recording_screen', {}, signal)),
      'base64',
    );
    if (mp4.length === 0)
      throw newError.RECORDING_FAILED(
        'The driver gave no video.',
        'For iOS, install ffmpeg where Appium runs.',
      );
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, mp4);
    return { path: file, files: 1, bytes: mp4.length };
  }
}
