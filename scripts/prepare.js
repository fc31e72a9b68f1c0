// npm runs this to pack, and to install from a git URL; both need the build. It also runs it after `npm ci`,
// which the build itself may have called, and npm 10 packs with it in spite of --ignore-scripts.
import { cpSync, existsSync, lstatSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.js';

const { env } = process;

/**
 * `npm install --global git+URL` puts a link to its temporary clone where the package and its dependencies
 * belong, and later deletes the clone. With a folder back in the link's place, npm unpacks the rest into it.
 */
function replaceLinkToClone() {
  const lib = path.join(env.npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib');
  const installed = path.join(lib, 'node_modules', 'tapwarden');
  if (!lstatSync(installed).isSymbolicLink() || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  const dependencies = Object.entries(readJson('package-lock.json').packages)
    .filter(([folder, { dev }]) => folder && !dev && existsSync(path.join(root, folder)))
    .map(([folder]) => folder);
  for (const name of ['package.json', 'bin', ...dependencies]) {
    cpSync(path.join(root, name), path.join(installed, name), { recursive: true });
  }
}

if (env.npm_command !== 'ci' && env.npm_config_ignore_scripts !== 'true') {
  await import('./build.js');
  // npm sets the first only while it prepares such a clone.
  if (env._PACOTE_NO_PREPARE_ && env.npm_config_global === 'true') replaceLinkToClone();
}
