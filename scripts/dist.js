// Builds the installers for this system. Arguments go to electron-builder; --no-build packs dist/ as it is.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './project.js';

const args = process.argv.slice(2).filter((arg) => arg !== '--no-build');
if (!process.argv.includes('--no-build')) await import('./build.js');
const { build } = await import('electron-builder');
const { configureBuildCommand, createYargs } = await import('electron-builder/out/builder.js');

// GitHub gives a secret that is not set as an empty variable, which electron-builder takes for a file's name.
for (const [name, value] of Object.entries(process.env)) {
  if (/^(CSC|APPLE)_/.test(name) && value === '') delete process.env[name];
}

const options = configureBuildCommand(createYargs()).parse(args);
const config = { ...options.config };
// Apple silicon runs nothing unsigned, so with no certificate the signature is ad hoc.
if (!process.env.CSC_LINK && !process.env.CSC_NAME) {
  config.mac = { identity: '-', notarize: false, ...config.mac };
}

const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;
if (runtime) {
  config.electronDist = runtime;
  config.electronVersion = readFileSync(path.join(runtime, 'version'), 'utf8').trim().replace(/^v/, '');
}
process.chdir(root);
await build({ ...options, config, publish: 'never' });
