import { nodeBundles } from './bundles.js';
import { ensureInstalled, root } from './project.js';

ensureInstalled();
const [esbuild, vite] = await Promise.all([import('esbuild'), import('vite')]);
await Promise.all([esbuild.build(nodeBundles()), vite.build({ configFile: `${root}vite.config.js` })]);
