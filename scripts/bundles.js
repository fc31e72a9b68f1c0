import { root } from './project.js';

/** esbuild's options for the command line, the main process and the preload script. */
export const nodeBundles = (devServerUrl = '') => ({
  absWorkingDir: root,
  entryPoints: ['electron/cli/main.ts', 'electron/desktop/main.ts', 'electron/desktop/preload.ts'],
  outdir: 'dist',
  // A sandboxed preload script must be CommonJS, and so must the main script of older Electrons.
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  platform: 'node',
  target: 'node18',
  bundle: true,
  external: ['electron', '@napi-rs/*'],
  // `require` also reads from inside a packed app.
  supported: { 'dynamic-import': false },
  define: { DEV_SERVER_URL: JSON.stringify(devServerUrl), 'import.meta.url': '__filename' },
  logLevel: 'warning',
});
