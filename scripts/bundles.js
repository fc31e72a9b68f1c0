import { readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './project.js';

/** Each `NAME.thread.ts` becomes `dist/threads/NAME.cjs`, where `Thread` looks for it. */
export const threads = () =>
  readdirSync(path.join(root, 'electron'), { recursive: true })
    .filter((file) => file.endsWith('.thread.ts'))
    .map((file) => ({
      in: path.join('electron', file),
      out: `threads/${path.basename(file, '.thread.ts')}`,
    }));

/** Index files that would bring in a megabyte that is never used, and what we take of each. It would slow every start. */
const narrowed = [
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, "export { default as en } from './en.js';"],
  [/adbkit[\\/]dist[\\/]index\.js$/, "export const Parser = require('./src/adb/parser.js').default;"],
];

const narrowIndexes = {
  name: 'narrow-indexes',
  setup(build) {
    for (const [filter, contents] of narrowed) build.onLoad({ filter }, () => ({ contents }));
  },
};

/** esbuild's options for the command line, the main process, their threads and the preload script. */
export const nodeBundles = (devServerUrl = '') => ({
  absWorkingDir: root,
  entryPoints: [
    ...['cli/main', 'desktop/main', 'desktop/preload'].map((out) => ({ in: `electron/${out}.ts`, out })),
    ...threads(),
  ],
  outdir: 'dist',
  // A sandboxed preload script must be CommonJS, and so must the main script of older Electrons.
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  platform: 'node',
  target: 'node18',
  bundle: true,
  plugins: [narrowIndexes],
  external: ['electron', '@napi-rs/*', 'playwright-core'],
  // `require` also reads from inside a packed app.
  supported: { 'dynamic-import': false },
  define: { DEV_SERVER_URL: JSON.stringify(devServerUrl), 'import.meta.url': '__filename' },
  logLevel: 'warning',
});
