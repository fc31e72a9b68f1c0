import { nodeBundles } from './bundles.js';
import { ensureInstalled, run } from './project.js';

ensureInstalled();
const { build } = await import('esbuild');
await build({ ...nodeBundles(), entryPoints: ['testing/eval/run.ts'], outdir: 'node_modules/.cache/eval' });
process.exit(run(process.execPath, ['node_modules/.cache/eval/run.cjs', ...process.argv.slice(2)]));
