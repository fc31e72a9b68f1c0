// electron-builder's hooks. They gather what an app needs beside dist/, for each system and processor in turn.
import { build } from 'esbuild';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Arch } from 'electron-builder';
import { nodeBundles } from './bundles.js';
import { drawIcons } from './icons.js';
import { NOTICES, packageNotice, section } from './notices.js';
import { npmCi, readJson, root } from './project.js';

const STAGE = path.join(root, 'release', 'stage');
const ABI = { linux: '-gnu', win32: '-msvc', darwin: '' };

const nativePackages = (platform, arch) =>
  Object.keys(readJson('package.json').dependencies)
    .filter((name) => name.startsWith('@napi-rs/'))
    .map((name) => `node_modules/${name}-${platform}-${arch}${ABI[platform]}`);

/** npm passes in silence over an optional package that it cannot get, and each binary is one. */
function requireBinaries(folder, packages) {
  for (const name of packages) {
    const manifest = path.join(folder, name, 'package.json');
    if (!existsSync(manifest) || !existsSync(path.join(folder, name, readJson(manifest).main))) {
      throw new Error(`The binary of ${name} is not in ${folder}, and the app cannot work without it.`);
    }
  }
}

export async function beforeBuild({ platform, arch }) {
  const folder = path.join(STAGE, `${platform.buildConfigurationKey}-${arch}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(path.join(folder, 'resources', 'scrcpy'), { recursive: true });

  for (const file of ['package.json', 'package-lock.json']) {
    copyFileSync(path.join(root, file), path.join(folder, file));
  }
  const target = `--os=${platform.nodeName} --cpu=${arch} --libc=glibc`;
  if (npmCi(`--omit=dev --ignore-scripts --prefer-offline ${target}`, folder) !== 0) {
    throw new Error(`npm could not install the modules for ${platform.name} on ${arch}.`);
  }
  const natives = nativePackages(platform.nodeName, arch);
  requireBinaries(folder, natives);

  const write = (file, content) => writeFileSync(path.join(folder, 'resources', file), content);
  const { version, bytes } = await officialScrcpyServer(folder);
  const licence = readFileSync(`${root}packaging/scrcpy-licence.txt`, 'utf8');
  write('scrcpy/scrcpy-server', bytes);
  write('scrcpy/LICENSE', licence);
  const notices = [
    readFileSync(`${root}dist/${NOTICES}`, 'utf8'),
    ...natives.map((name) => packageNotice(path.join(folder, name))),
    section(`scrcpy server ${version} (Apache-2.0)`, 'Source: https://github.com/Genymobile/scrcpy', licence),
    section('Electron and Chromium', 'See LICENSE.electron.txt and LICENSES.chromium.html in this app.'),
  ];
  write(NOTICES, notices.join(''));
  await drawIcons(path.join(STAGE, 'icons'));
  // Tells electron-builder to leave the checkout's node_modules alone.
  return false;
}

export function afterPack({ packager, appOutDir, electronPlatformName, arch }) {
  const unpacked = path.join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked');
  requireBinaries(unpacked, nativePackages(electronPlatformName, Arch[arch]));
  // This fuse came with Electron 29, and ELECTRON_OVERRIDE_DIST_PATH may name an older one.
  const { config, info } = packager;
  if (parseInt(info.framework.version) < 29) delete config.electronFuses.grantFileProtocolExtraPrivileges;
}

/** By the product's own code. With no version stated, that accepts only a file with an official hash. */
async function officialScrcpyServer(folder) {
  const entryPoints = ['electron/devices/android/scrcpy/server-file.ts'];
  await build({ ...nodeBundles(), entryPoints, outdir: folder });
  const { serverFile } = createRequire(import.meta.url)(path.join(folder, 'server-file.cjs'));
  return serverFile(
    { ...process.env, SCRCPY_SERVER_VERSION: undefined },
    folder,
    new AbortController().signal,
  );
}
