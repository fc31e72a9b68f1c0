// All style sheets share one page, so a class that two of them define depends on the order of imports.
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { root } from './project.js';

const defined = globSync('renderer/**/*.css', { cwd: root, absolute: true }).flatMap((file) => [
  ...new Set(readFileSync(file, 'utf8').match(/^\.[\w-]+(?= \{|,)/gm)),
]);
for (const name of defined.filter((each, at) => defined.indexOf(each) !== at)) {
  console.error(`Two style sheets define ${name}.`);
  process.exitCode = 1;
}
