// npm runs this to pack, and to install from a git URL; both need the build. It also runs it after `npm ci`,
// which the build itself may have called, and npm 10 packs with it in spite of --ignore-scripts.
const { npm_command: command, npm_config_ignore_scripts: ignored } = process.env;
if (command !== 'ci' && ignored !== 'true') await import('./build.js');
