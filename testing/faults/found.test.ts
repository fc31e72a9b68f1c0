import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createServices } from '../../electron/services/services';
import { writeFileAtomic } from '../../electron/system/atomic-write';
import { CONTACTS, flowRig } from '../flows';
import { enablePortal, hidePackages } from '../portals';
import { lacks } from '../requirements';
import { tempFolder } from '../rig';
import { mountSmallDisk } from '../small-disk';

const header = { kind: 'goal', goal: 'Wait', ask: 'never', device: { id: 'a', name: 'A', simulated: true } };
const endsIn = (code: string) => ({ outcome: 'error', problem: { code } });

async function smallHome() {
  const disk = await mountSmallDisk();
  onTestFinished(disk.close);
  return { disk, runs: createServices({ TAPWARDEN_HOME: disk.folder }).runs };
}

it.each([
  ['optional', '- tapOn: { text: Bank, optional: true }\n- assertNotVisible: Edit'],
  ['retry', '- retry: { commands: [tapOn: Bank] }'],
])('%s does not get past a tap whose fate is unknown', async (_, commands) => {
  const { play, device } = await flowRig();
  device.intercept(/^input tap/, () => async () => undefined, 1);
  expect(await play(CONTACTS, commands)).toMatchObject(endsIn('ACTION_INTERRUPTED'));
  expect(device.inputs()).toHaveLength(1);
});

it('a Portal that fails while it types is not blamed on the app', async () => {
  const { play, device } = await flowRig();
  enablePortal(device);
  device.intercept(/^8080$/, () => undefined);
  device.answer(/keyboard\/input/, 'Error while accessing provider:com.mobilerun.portal\n');
  const ending = await play(CONTACTS, '- tapOn: Search contacts\n- inputText: é');
  expect(ending).toMatchObject(endsIn('ACTION_INTERRUPTED'));
});

it.each([
  ['a tap', { action: 'tap', text: 'Bank' }],
  ['the tap that gives a field the focus', { action: 'type', id: 'search', text: 'a' }],
])('%s that scrcpy dies with counts as interrupted, and casts no doubt on the next', async (_, action) => {
  const { hand, device } = await flowRig();
  device.withScrcpy();
  device.open(CONTACTS);
  // It reads the first byte of a message, and dies.
  const dying = (__, real) => (channel) =>
    real({ ...channel, input: { take: () => channel.input.take(1).then(() => Buffer.of(255)) } });
  device.intercept(/^scrcpy_/, dying, 1);
  const { act } = await hand();
  expect([await act(action), device.touches]).toMatchObject([{ error: { code: 'ACTION_INTERRUPTED' } }, []]);
  expect([(await act(action)).status, device.touches.length]).toEqual(['ok', 1]);
});

it.skipIf(lacks('a full disk', 'a mount namespace'))(
  'a run that a full disk keeps from starting leaves nothing',
  async () => {
    const { disk, runs } = await smallHome();
    disk.fill();
    await expect(runs.create(header, () => undefined)).rejects.toMatchObject({ code: 'ENOSPC' });
    expect(['runs', 'locks'].flatMap((name) => readdirSync(path.join(disk.folder, name)))).toEqual([]);
  },
);

it.skipIf(lacks('a full disk', 'a mount namespace'))(
  'half a line on a full disk does not spoil the ending',
  async () => {
    const { disk, runs } = await smallHome();
    const writer = await runs.create(header, () => undefined);
    disk.fill();
    await expect(writer.record({ type: 'noted', about: 'flow', text: 'a'.repeat(5000) })).rejects.toThrow(
      'ENOSPC',
    );
    disk.free();
    await writer.end({ outcome: 'error', reason: 'The disk was full.' });
    expect(await runs.read(writer.id)).toMatchObject({ damagedLines: 0, abandoned: false });
  },
);

it('a model that gives up over a text that we cannot type has found nothing wrong with the app', async () => {
  const replies = [
    { action: 'type', id: 'search', text: 'é' },
    { action: 'done', success: false },
  ];
  const { run, device } = await flowRig({ replies });
  hidePackages(device, 'com.android.adbkeyboard');
  device.open(CONTACTS);
  expect(await run('Search')).toMatchObject(endsIn('TEXT_UNSUPPORTED'));
});

it.skipIf(lacks('a full disk', 'a mount namespace'))(
  'a file that only half fits leaves the old one as it was',
  async () => {
    const { disk } = await smallHome();
    const file = path.join(disk.folder, 'settings.json');
    await writeFileAtomic(file, 'old');
    disk.fill(1);
    await expect(writeFileAtomic(file, 'x'.repeat(20_000))).rejects.toMatchObject({ code: 'ENOSPC' });
    expect([readFileSync(file, 'utf8'), readdirSync(disk.folder)]).toEqual([
      'old',
      ['ballast', 'settings.json'],
    ]);
  },
);

it('a run is in the library only from its first line on', async () => {
  const home = tempFolder();
  const { runs } = createServices({ TAPWARDEN_HOME: home });
  mkdirSync(path.join(home, 'runs', '.20260101-000000-abcdef'), { recursive: true });
  const creating = runs.create(header, () => undefined);
  let [listed, writer] = [[], undefined];
  void creating.then((made) => (writer = made));
  while (!writer) listed = [...listed, ...(await runs.list())];
  await writer.end({ outcome: 'unverified', reason: '' });
  expect([...listed, ...(await runs.list())].filter(({ goal }) => goal !== 'Wait')).toEqual([]);
  expect(await runs.list()).toHaveLength(1);
});
