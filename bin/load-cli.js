// Parsing the bundle is the slowest part of a start, so the build keeps what V8 has compiled of it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

export const bundle = fileURLToPath(new URL('../dist/cli/main.cjs', import.meta.url));
export const cacheFolder = path.join(bundle, '..', '..', 'code-cache');

/** V8 refuses the cache of another Node, but would accept that of another bundle of the same length. */
export const cacheFile = () => path.join(cacheFolder, `cli-${statSync(bundle).mtimeMs}`);

/** Starts the command line as `require` would, and gives its script. */
export function loadCli() {
  const cache = cacheFile();
  const script = new Script(
    `(function (exports, require, module, __filename, __dirname) {${readFileSync(bundle, 'utf8')}\n})`,
    { filename: bundle, cachedData: existsSync(cache) ? readFileSync(cache) : undefined },
  );
  const module = { exports: {} };
  script.runInThisContext()(module.exports, createRequire(bundle), module, bundle, path.dirname(bundle));
  return script;
}
