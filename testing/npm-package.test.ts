import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { awkwardFolder, typed } from './installed';
import { start } from './processes';
import { root } from './requirements';
import { rig } from './rig';

// `npm run test:git-install`. It takes minutes, because npm installs every tool and builds the last commit.
const fromGit = import.meta.env.MODE === 'git';

async function source(folder) {
  const inCheckout = (line) => typed(line, { cwd: root, env: { npm_config_pack_destination: folder } });
  if (fromGit) return `git+${pathToFileURL(root)}#${(await inCheckout('git rev-parse HEAD')).trim()}`;
  return `./${(await inCheckout('npm pack --ignore-scripts --silent')).trim()}`;
}

it(
  `installs from ${fromGit ? 'a git URL' : 'its tarball'} outside the checkout, runs a goal, and serves the interface`,
  { timeout: fromGit ? 900_000 : 180_000 },
  async () => {
    const cwd = awkwardFolder();
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true, maxRetries: 5 }));
    await typed(`npm install --global --prefix . --prefer-offline --no-audit "${await source(cwd)}"`, {
      cwd,
    });
    const [bin, lib] = process.platform === 'win32' ? [cwd, cwd] : [`${cwd}/bin`, `${cwd}/lib`];
    const installed = path.join(lib, 'node_modules', 'tapwarden');
    expect(readdirSync(path.join(installed, 'node_modules'))).toEqual([
      '.bin',
      '@fontsource',
      '@napi-rs',
      'playwright-core',
    ]);
    expect(readdirSync(path.join(installed, 'dist'))).not.toContain('code-cache');
    expect(readFileSync(path.join(installed, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^mediabunny \S+ \(MPL-2.0\)\n\nSource: .*github.com/m,
    );

    expect(readFileSync(path.join(installed, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^agent-device \S+ \(MIT\)\n[^=]*Permission is hereby granted/m,
    );

    const { env, device } = await rig();
    const goal = 'open Settings, tap Display, turn on Dark theme';
    expect(
      JSON.parse(await typed(`tapwarden run --json "${goal}"`, { cwd, bin, env })).steps,
    ).toBeGreaterThan(2);
    expect(device.phone.state.settings['secure/ui_night_mode']).toBe('2');
    expect(device.phone.helper.isInstalled).toBe(true);

    const app = start(process.execPath, [path.join(installed, 'bin', 'tapwarden.js')], {
      ...env,
      DISPLAY: ':0',
    });
    onTestFinished(() => app.stop());
    const [url] = /http\S+/.exec(await app.firstLine());
    expect(await (await fetch(url)).text()).toContain('<title>Tapwarden</title>');
    expect((await app.stop()).stderr).toMatch(/^No window, because only the desktop app comes with Electron/);
  },
);
