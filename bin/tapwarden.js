#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { bundle, loadCli } from './load-cli.js';

if (!existsSync(bundle)) {
  console.error('Tapwarden is not built yet. Run "npm run build" in its folder.');
  process.exit(3);
}
loadCli();
