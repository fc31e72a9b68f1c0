// The renderer reloads in place through Vite; a change to the main process restarts the window.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { nodeBundles } from './bundles.js';
import { writeHelperApk } from './helper-apk.js';
import { ensureInstalled, root } from './project.js';

ensureInstalled();
writeHelperApk();
const [esbuild, vite, { default: electron }] = await Promise.all([
  import('esbuild'),
  import('vite'),
  import('electron'),
]);

const server = await vite.createServer({ configFile: `${root}vite.config.js`, logLevel: 'info' });
await server.listen();

let window;
const quit = () => process.exit(0);

async function restart({ errors }) {
  if (errors.length > 0) return;
  if (window) {
    window.off('exit', quit).kill();
    await once(window, 'exit');
  }
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  window = spawn(electron, [...flags, ...process.argv.slice(2), root], { stdio: 'inherit' }).on('exit', quit);
}

const bundles = nodeBundles(server.resolvedUrls.local[0]);
const context = await esbuild.context({
  ...bundles,
  sourcemap: 'inline',
  plugins: [...bundles.plugins, { name: 'restart', setup: (build) => build.onEnd(restart) }],
});
process.on('exit', () => window?.kill());
await context.watch();
