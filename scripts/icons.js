import { createCanvas, loadImage } from '@napi-rs/canvas';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './project.js';

/** Draws the icon at the sizes of a Linux icon theme, and once large, for the .ico and .icns to be made from. */
export async function drawIcons(folder) {
  const svg = readFileSync(`${root}renderer/public/icon.svg`, 'utf8');
  const draw = async (size, file) => {
    // Given its size first, since it is turned into pixels as it loads.
    const image = await loadImage(Buffer.from(svg.replace('<svg', `<svg width="${size}" height="${size}"`)));
    const canvas = createCanvas(size, size);
    canvas.getContext('2d').drawImage(image, 0, 0);
    writeFileSync(path.join(folder, file), await canvas.encode('png'));
  };
  mkdirSync(path.join(folder, 'theme'), { recursive: true });
  for (const size of [16, 32, 48, 64, 128, 256, 512]) await draw(size, `theme/${size}x${size}.png`);
  await draw(1024, 'icon.png');
}
