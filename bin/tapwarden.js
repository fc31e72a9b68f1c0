#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const bundle = fileURLToPath(new URL('../dist/cli/main.cjs', import.meta.url));
if (!existsSync(bundle)) {
  console.error('Tapwarden is not built yet. Run "npm run build" in its folder.');
  process.exit(3);
}
createRequire(import.meta.url)(bundle);
