// All that `npm run typecheck` and `npm run lint` check, with less work.
import { run } from './project.js';
import { v8Flags } from './v8-flags.js';

const node = (...args) => run(process.execPath, [...v8Flags, ...args]);
const statuses = [
  node('scripts/types-and-rules.js'),
  node('node_modules/prettier/bin/prettier.cjs', '--check', '.'),
  run('npm run -s lint:cycles', [], { shell: true }),
  node('scripts/lint-styles.js'),
];
process.exitCode = statuses.some((status) => status !== 0) ? 1 : 0;
