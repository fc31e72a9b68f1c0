import { nodeBundles } from './bundles.js';
import { ensureInstalled, run } from './project.js';

ensureInstalled();
const { build } = await import('esbuild');
// Two folders below the root, like every bundle, so that it finds the built threads.
const outdir = 'node_modules/.eval';
await build({ ...nodeBundles(), entryPoints: ['testing/eval/run.ts'], outdir });
process.exit(run(process.execPath, [`${outdir}/run.cjs`, ...process.argv.slice(2)]));
