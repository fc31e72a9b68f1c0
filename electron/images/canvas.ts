import type { Canvas } from '@napi-rs/canvas';
import { type Bounds, heightOf, widthOf } from '#shared/geometry';

export async function canvasOf(png: Uint8Array, area?: Bounds): Promise<Canvas> {
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const image = await loadImage(png);
  const bounds = area ?? [0, 0, image.width, image.height];
  const canvas = createCanvas(widthOf(bounds), heightOf(bounds));
  canvas.getContext('2d').drawImage(image, -bounds[0], -bounds[1]);
  return canvas;
}
