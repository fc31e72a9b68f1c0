import { expect, it, onTestFinished } from 'vitest';
import { apiOf } from '../../../testing/api';
import { flowRig, SHOP } from '../../../testing/flows';
import { everythingIn } from '../../../testing/rig';
import { startTrackers, TOKEN } from '../../../testing/trackers';

async function world(env = {}) {
  const [rig, trackers] = await Promise.all([
    flowRig({ env: { TAPWARDEN_TRACKER_TOKEN: TOKEN, TAPWARDEN_SECRET_CODE: 'very-private', ...env } }),
    startTrackers(),
  ]);
  onTestFinished(trackers.close);
  return { ...rig, trackers };
}

it('sends Jira exactly the draft of a crash, once, and shows the link when the crash returns', async () => {
  const { play, device, services, trackers, cli, home } = await world();
  const call = apiOf(services);
  const crash = (header) => {
    device.phone.state.appData[SHOP] = { signedIn: true, cart: ['Notebook'], orders: [], productViews: 0 };
    return play(SHOP, '- launchApp\n- tapOn: Cart.*\n- tapOn: Apply code', { header });
  };
  const { id: run } = await crash('name: "{noformat}[~admin] very-private"\n');
  await call('bugs.saveTracker', {
    tracker: { kind: 'jira', url: `${trackers.url}/jira/`, project: 'SHOP', user: 'qa@example.com' },
  });
  const { digest, title, body, attachments } = await call('bugs.draft', { run });
  expect(body).toMatch(
    /Tap "Apply code"[^]*2\.4\.1[^]*\{ noformat\}\[~admin\] \$\{secret\.CODE\}[^]*PromoCode\.parse/,
  );
  const confirmed = { run, digest, title, attachments: ['screenshot.png', 'log.txt'] };
  await expect(call('bugs.file', { ...confirmed, digest: 'other' })).rejects.toThrow(
    'changed since you saw it',
  );
  await expect(call('bugs.file', { ...confirmed, title: 'very-private' })).rejects.toThrow(
    'contains a secret',
  );
  expect(trackers.requests).toBe(0);

  const sent = await Promise.allSettled([call('bugs.file', confirmed), call('bugs.file', confirmed)]);
  const url = `${trackers.url}/jira/browse/SHOP-1`;
  expect(sent.flatMap(({ value }) => value ?? [])).toEqual([{ key: 'SHOP-1', url, warnings: [] }]);
  await expect(call('bugs.file', confirmed)).rejects.toThrow('already');
  expect(trackers.issues).toMatchObject([{ summary: title, description: body }]);
  expect(trackers.attachments).toEqual(
    attachments.map(({ name, bytes }) => ({ name, bytes: Buffer.from(bytes) })),
  );
  expect(String(trackers.attachments[1].bytes)).toContain('StringIndexOutOfBounds');
  expect((await cli('runs', 'show', (await crash('name: Another test\n')).id)).stdout).toContain(url);
  expect(everythingIn(home)).not.toContain(TOKEN);
}, 120_000);

it('files on GitHub only when confirmed, and explains each refusal without a second request', async () => {
  const { play, trackers, cli, services } = await world();
  const { id } = await play(SHOP, '- assertVisible: "@everyone"', { timeoutMs: 0 });
  expect(
    (await cli('bugs', 'setup', 'github', '--project', 'team/shop', '--url', 'http://tracker.example'))
      .stderr,
  ).toContain('https://');
  await cli('bugs', 'setup', 'github', '--project', 'team/shop', '--url', trackers.url);
  const unconfirmed = await cli('bugs', 'file', id);
  expect([unconfirmed.code, trackers.requests]).toEqual([4, 0]);

  const call = apiOf(services);
  const { digest, title } = await call('bugs.draft', { run: id });
  for (const [answer, advice] of [
    [[401, { message: `Bad credentials ${TOKEN}` }], /401 \(Bad credentials \[token\]\).*Check the token/],
    [[307, {}, { location: `${trackers.url}/elsewhere` }], /redirects/],
    [[502, {}], /may have been created/],
    [[201, { number: 1, html_url: 'javascript:alert(1)' }], /names no issue/],
  ]) {
    trackers.override = () => answer;
    const error = await call('bugs.file', { run: id, digest, title, attachments: [] }).catch(
      (thrown) => thrown,
    );
    expect(`${error.message} ${error.next}`).toMatch(advice);
  }
  trackers.override = undefined;
  expect((await cli('bugs', 'file', id, '--yes', '--json')).json().url).toBe(
    'https://github.example/team/shop/issues/1',
  );
  expect([trackers.requests, unconfirmed.stderr]).toEqual([
    5,
    expect.stringContaining(trackers.issues[0].body),
  ]);
  expect(trackers.issues[0].body).toContain('`"@everyone"`');
}, 120_000);
