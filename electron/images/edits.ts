import { type Canvas, createCanvas, type Image, loadImage } from '@napi-rs/canvas';
import { type Bounds, heightOf, widthOf } from '#shared/geometry';
import { bundledFont } from '../system/font';

interface Size {
  width: number;
  height: number;
}

export async function canvasOf(png: Uint8Array, area?: Bounds): Promise<Canvas> {
  const image = await loadImage(png);
  const bounds = area ?? [0, 0, image.width, image.height];
  const canvas = createCanvas(widthOf(bounds), heightOf(bounds));
  canvas.getContext('2d').drawImage(image, -bounds[0], -bounds[1]);
  return canvas;
}

export function scaledTo(
  image: Image,
  { width, height }: Size,
  area: Bounds = [0, 0, image.width, image.height],
): Canvas {
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, area[0], area[1], widthOf(area), heightOf(area), 0, 0, width, height);
  return canvas;
}

export const cropped = async (png: Uint8Array, area: Bounds): Promise<Uint8Array> =>
  (await canvasOf(png, area)).encode('png');

/** Claude shrinks a larger image without saying so, and rejects one over 2,000 pixels once there are 20. */
const MODEL_IMAGE = { longSide: 1568, pixels: 1_150_000 };

/** A JPEG that a model sees at the size that it has, unless `fullSize` is set. */
export async function jpegForModel(png: Uint8Array, fullSize = false): Promise<Size & { jpeg: Uint8Array }> {
  const image = await loadImage(png);
  const { width, height } = image;
  const scale = fullSize
    ? 1
    : Math.min(
        1,
        MODEL_IMAGE.longSide / Math.max(width, height),
        Math.sqrt(MODEL_IMAGE.pixels / (width * height)),
      );
  const size = { width: Math.round(width * scale) || 1, height: Math.round(height * scale) || 1 };
  return { ...size, jpeg: await scaledTo(image, size).encode('jpeg', 80) };
}

/** The areas are measured on a screen of that size, which the screenshot need not have. */
export async function masked(png: Uint8Array, areas: Bounds[], screen: Size): Promise<Uint8Array> {
  const canvas = await canvasOf(png);
  const context = canvas.getContext('2d');
  context.scale(canvas.width / screen.width, canvas.height / screen.height);
  context.fillStyle = '#444';
  for (const area of areas) context.fillRect(area[0], area[1], widthOf(area), heightOf(area));
  return canvas.encode('png');
}

/** A JPEG of that size, with a numbered box for each mark. */
export async function numbered(
  png: Uint8Array,
  size: Size,
  marks: { index: number; bounds: Bounds }[],
): Promise<Uint8Array> {
  const canvas = scaledTo(await loadImage(png), size);
  const context = canvas.getContext('2d');
  context.font = bundledFont(13, 600);
  context.strokeStyle = '#e5007d';
  for (const { index, bounds } of marks) {
    const [left, top] = [Math.max(0, bounds[0]), Math.max(0, bounds[1] - 6)];
    context.strokeRect(bounds[0], bounds[1], widthOf(bounds), heightOf(bounds));
    context.fillStyle = '#e5007d';
    context.fillRect(left, top, context.measureText(String(index)).width + 4, 14);
    context.fillStyle = '#fff';
    context.fillText(String(index), left + 2, top + 12);
  }
  return canvas.encode('jpeg', 80);
}

/** A WebP in the first of the qualities that fits, or else in the last. */
export async function shrunk(
  png: Uint8Array,
  qualities: { longSide: number; quality: number }[],
  mostBytes: number,
): Promise<Uint8Array> {
  const image = await loadImage(png);
  let webp: Uint8Array = new Uint8Array();
  for (const { longSide, quality } of qualities) {
    const scale = Math.min(1, longSide / Math.max(image.width, image.height));
    const size = { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) };
    webp = await scaledTo(image, size).encode('webp', quality);
    if (webp.length <= mostBytes) break;
  }
  return webp;
}
