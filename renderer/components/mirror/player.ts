import { ScrcpyVideoCodecId } from '@yume-chan/scrcpy';
import { BitmapVideoFrameRenderer, WebCodecsVideoDecoder } from '@yume-chan/scrcpy-decoder-webcodecs';
import { messageOf } from '#shared/errors';
import { call } from '../../api/client';
import { viewers } from '../../stores/video-feed';

interface PlayerEvents {
  /** Width over height of what is drawn, which changes with rotation. */
  onShape: (ratio: number) => void;
  onPacket: () => void;
  /** `isWaiting` is set if the device has no session now, and will have video when it has one. */
  onEnd: (reason: string, isWaiting?: boolean) => void;
}

/** Plays a device's live video on a canvas, until the returned function is called. */
export function play(
  device: string,
  canvas: HTMLCanvasElement,
  { onShape, onPacket, onEnd }: PlayerEvents,
): () => void {
  const renderer = new BitmapVideoFrameRenderer(canvas);
  const draw = async (frame: VideoFrame): Promise<void> => {
    await renderer.draw(frame);
    if (viewers.get(device) === viewer) onShape(canvas.width / canvas.height);
  };
  const drawJpeg = async (jpeg: Uint8Array): Promise<void> => {
    const picture = await createImageBitmap(new Blob([jpeg.slice()], { type: 'image/jpeg' }));
    const frame = new VideoFrame(picture, { timestamp: 0 });
    renderer.setSize(picture.width, picture.height);
    await draw(frame).finally(() => [frame, picture].forEach((each) => each.close()));
  };
  let drawing = Promise.resolve();
  const decoder = new WebCodecsVideoDecoder({
    codec: ScrcpyVideoCodecId.H264,
    renderer: { setSize: (width, height) => renderer.setSize(width, height), draw },
  });
  const writer = decoder.writable.getWriter();
  const fail = (error: unknown): void => {
    if (viewers.get(device) === viewer) onEnd(`The video cannot be shown (${messageOf(error)}).`);
  };
  writer.closed.catch(fail);

  let isConfigured = false;
  const viewer: Parameters<typeof viewers.set>[1] = (notice) => {
    if (notice.type === 'video_ended')
      return onEnd(notice.problem.message, notice.problem.code === 'NO_SESSION');
    const { type, ...packet } = notice.packet;
    // The end of an earlier stream may still be on its way.
    isConfigured ||= type !== 'data';
    if (!isConfigured) return;
    if (type === 'jpeg') drawing = drawing.then(() => drawJpeg(packet.data)).catch(fail);
    else writer.write({ type, ...packet }).catch(() => undefined);
    onPacket();
  };
  viewers.set(device, viewer);
  call('devices.mirror', { device, on: true }).catch(fail);
  return () => {
    viewers.delete(device);
    decoder.dispose();
    call('devices.mirror', { device, on: false }).catch(() => undefined);
  };
}
