import type { ServerResponse } from 'node:http';
import type { Scene } from '../ui/draw';
import type { IPhone } from './iphone';

const FRAME_INTERVAL_MS = 100;

/** As WebDriverAgent does, it sends the picture again and again. */
export async function streamMjpeg(phone: IPhone, response: ServerResponse): Promise<void> {
  const [{ draw }, { createCanvas, ImageData }] = await Promise.all([
    import('../ui/draw'),
    import('@napi-rs/canvas'),
  ]);
  const jpegOf = (scene: Scene): Buffer => {
    const [width, height] = [scene.display.width / 2, scene.display.height / 2];
    const canvas = createCanvas(width, height);
    canvas
      .getContext('2d')
      .putImageData(
        new ImageData(new Uint8ClampedArray(draw(scene, { width, height }).data()), width, height),
        0,
        0,
      );
    return canvas.encodeSync('jpeg', 70);
  };
  response.writeHead(200, { 'Content-Type': 'multipart/x-mixed-replace; boundary=--BoundaryString' });
  let last = { print: '', jpeg: Buffer.alloc(0) as Buffer };
  const send = (): void => {
    if (response.destroyed) return clearInterval(timer);
    if (response.writableNeedDrain) return;
    const scene = phone.transact(() => phone.scene());
    const print = JSON.stringify(scene);
    if (print !== last.print) last = { print, jpeg: jpegOf(scene) };
    const head = `--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: ${last.jpeg.length}\r\n\r\n`;
    response.write(Buffer.concat([Buffer.from(head), last.jpeg, Buffer.from('\r\n\r\n')]));
  };
  const timer = setInterval(send, FRAME_INTERVAL_MS);
}
