import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { nodeBundles } from './bundles.js';
import { HELPER_SOURCE, writeHelperApk } from './helper-apk.js';
import { bundleNotices, NOTICES } from './notices.js';
import { ensureInstalled, root, run } from './project.js';

ensureInstalled();
const [esbuild, vite] = await Promise.all([import('esbuild'), import('vite')]);
const [{ metafile }, { output }] = await Promise.all([
  esbuild.build({ ...nodeBundles(), metafile: true }),
  vite.build({ configFile: `${root}vite.config.js` }),
]);

writeHelperApk();
// The command line runs without this cache too, so a failure here is not one of the build.
run(process.execPath, ['scripts/code-cache.js', '--version'], { stdio: 'ignore' });

const bundled = [
  HELPER_SOURCE.replaceAll(path.sep, '/'),
  ...Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  ),
  ...output.flatMap(({ moduleIds = [] }) => moduleIds),
];
writeFileSync(`${root}dist/${NOTICES}`, bundleNotices(bundled));
