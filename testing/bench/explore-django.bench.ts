import { appendFileSync, cpSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { expect, it } from 'vitest';
import { BROWSER_DEVICE } from '#shared/devices';
import { formatReproduction } from '#shared/explore/exploration';
import { exploreRig } from '../exploring';
import { freePort, start } from '../processes';
import { tempFolder } from '../rig';
import { writeFiles } from '../write-files';
import { mean, SEEDS, spread } from './figures';
import { pythonPeer, succeed } from './python-peer';
import { tapAtRandom } from './random-taps';

const STEPS = 100;
const PASSWORD = 'bench-password-2468';
const django = pythonPeer('Django', '5.2.7');

// The admin with Django's own optional apps. Either walker may edit the only account, so a trigger keeps it usable.
const SETTINGS = `
INSTALLED_APPS += ['django.contrib.sites', 'django.contrib.flatpages', 'django.contrib.redirects']
SITE_ID = 1
PASSWORD_HASHERS = ['django.contrib.auth.hashers.MD5PasswordHasher']
`;
const KEEP_ACCOUNT = `from django.db import connection
connection.cursor().execute("""CREATE TRIGGER keep AFTER UPDATE ON auth_user WHEN old.id = 1 BEGIN
UPDATE auth_user SET username = old.username, password = old.password, is_staff = 1, is_active = 1, is_superuser = 1 WHERE id = 1; END""")`;

async function createProject() {
  const folder = tempFolder();
  const manage = (...args) =>
    succeed(django.program('python'), [path.join(folder, 'manage.py'), ...args], {
      DJANGO_SUPERUSER_PASSWORD: PASSWORD,
    });
  await django.install();
  await succeed(django.program('django-admin'), ['startproject', 'site_under_test', folder]);
  appendFileSync(path.join(folder, 'site_under_test/settings.py'), SETTINGS);
  await manage('migrate');
  await manage('createsuperuser', '--noinput', '--username', 'admin', '--email', 'admin@example.com');
  await manage('shell', '-c', KEEP_ACCOUNT);
  return folder;
}

/** A layout is a page of the admin whose address differs in more than an id. The server's own log counts them. */
async function layoutsReached(project, seed, walk) {
  const [folder, port] = [tempFolder(), await freePort()];
  cpSync(project, folder, { recursive: true });
  const server = start(django.program('python'), [
    path.join(folder, 'manage.py'),
    'runserver',
    '--noreload',
    `127.0.0.1:${port}`,
  ]);
  const app = `http://127.0.0.1:${port}/admin/`;
  await expect
    .poll(() =>
      fetch(app).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(true);
  const world = await exploreRig();
  const setup = writeFiles(world.home, {
    'sign-in.yaml': `url: ${app}\n---\n- launchApp\n- tapOn: {id: id_username}\n- inputText: admin\n- tapOn: {id: id_password}\n- inputText: ${PASSWORD}\n- tapOn: Log in\n- assertVisible: Site administration\n`,
  });
  try {
    const { ending, crashes = [] } = await walk(world, {
      app,
      devices: [BROWSER_DEVICE],
      steps: STEPS,
      seed,
      setup,
    });
    expect(ending?.problem).toBeUndefined();
    for (const found of crashes)
      console.log(`Seed ${seed}: ${found.crash.headline}. ${formatReproduction(found)}.`);
  } finally {
    await world.services.devices.close();
    void server.stop();
  }
  const pages = (await server.ended).stderr.matchAll(/"(?:GET|POST) (\/admin\/[^ ?]*)\S* HTTP[^"]*" 200/g);
  return new Set(
    [...pages].map(([, page]) => page.replace(/\d+/g, 'N')).filter((page) => !page.endsWith('/jsiNn/')),
  ).size;
}

it("reaches layouts of Django's admin, against random taps", { timeout: 3_600_000 }, async () => {
  const [project, limit] = [await createProject(), pLimit(4)];
  const [explorer, baseline] = await Promise.all(
    [
      (world, request) => world.explore(request),
      (world, request) => tapAtRandom(world.services, request),
    ].map((walk) => limit.map(SEEDS, (seed) => layoutsReached(project, seed, walk))),
  );
  console.log(
    `Explorer ${spread(explorer)}, baseline ${spread(baseline)}: ${(mean(explorer) / mean(baseline)).toFixed(2)} times`,
  );
  expect(mean(explorer)).toBeGreaterThanOrEqual(1.25 * mean(baseline));
});
