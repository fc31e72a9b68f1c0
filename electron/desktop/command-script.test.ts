import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { awkwardFolder, typed } from '../../testing/installed';
import { lacks } from '../../testing/requirements';
import { appImageScript, launcherScript, writeScript } from './command-script';

function place() {
  const cwd = awkwardFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const put = (name, text) => {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), text, { mode: 0o755 });
    return path.join(cwd, name);
  };
  const bin = path.join(cwd, '.local', 'bin');
  return { cwd, put, bin, command: path.join(bin, 'tapwarden') };
}

describe.skipIf(lacks('the command on the PATH', 'a POSIX shell'))('the command on the PATH', () => {
  it('hands over its arguments whole, and follows the app when it is written again', async () => {
    const { cwd, put, bin, command } = place();
    put('$new/bin/tapwarden', `#!/bin/sh\nprintf '%s|' "$@"`);
    await writeScript(command, launcherScript(path.join(cwd, 'old')));
    await writeScript(command, launcherScript(path.join(cwd, '$new')));
    expect(await typed(`tapwarden run 'a "b" $c' ''`, { cwd, bin })).toBe('run|a "b" $c||');
  });

  it('starts the command line of an AppImage wherever that is mounted', async () => {
    const { cwd, put, bin, command } = place();
    put('mount/resources/app.asar/dist/cli/main.cjs', 'console.log(process.argv.slice(2).join("|"))');
    const appImage = put('T.AppImage', `#!/bin/sh\nAPPDIR="$PWD/mount" exec "${process.execPath}" "$@"`);
    await writeScript(command, appImageScript(appImage));
    expect(await typed(`tapwarden --version 'a b'`, { cwd, bin })).toBe('--version|a b\n');
  });

  it("leaves another program's command alone", async () => {
    const { put, bin, command } = place();
    const theirs = put('.local/bin/other', 'theirs');
    symlinkSync(theirs, command);
    for (const file of [command, theirs]) {
      await expect(writeScript(file, launcherScript(bin))).rejects.toThrow('this app did not write it');
    }
    expect(readFileSync(command, 'utf8')).toBe('theirs');
  });
});
