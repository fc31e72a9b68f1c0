import { GlobalFonts } from '@napi-rs/canvas';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

for (const weight of [400, 600]) {
  const file = `@fontsource/inter/files/inter-latin-${weight}-normal.woff2`;
  // Skia cannot open a path inside the installed app's archive.
  GlobalFonts.register(readFileSync(createRequire(import.meta.url).resolve(file)), `Bundled${weight}`);
}

/** A canvas font of our own, which draws the same on every machine, including those that have none. */
export const bundledFont = (size: number, weight: 400 | 600): string => `${size}px Bundled${weight}`;
