import react from '@vitejs/plugin-react';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

// The WebCodecs decoder takes one helper from this package. Vite would emit its worker before finding it unused.
const withoutSoftwareDecoder = {
  name: 'without-software-decoder',
  load: {
    filter: { id: /scrcpy-decoder-tinyh264\/esm\/wrapper\.js$/ },
    handler: () => 'export let createTinyH264Wrapper;',
  },
};

export default defineConfig({
  root: fileURLToPath(new URL('renderer', import.meta.url)),
  // `tapwarden serve` puts its token in front of every path.
  base: './',
  plugins: [react(), withoutSoftwareDecoder],
  logLevel: 'warn',
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    target: 'chrome114',
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
  },
});
