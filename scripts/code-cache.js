// Runs the command in its arguments, and keeps the code that V8 compiled for it.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { cacheFile, cacheFolder, loadCli } from '../bin/load-cli.js';

rmSync(cacheFolder, { recursive: true, force: true });
const script = loadCli();
process.on('exit', () => {
  const file = cacheFile();
  mkdirSync(cacheFolder, { recursive: true });
  // A command that starts meanwhile must not read half of it.
  writeFileSync(`${file}.part`, script.createCachedData());
  renameSync(`${file}.part`, file);
});
