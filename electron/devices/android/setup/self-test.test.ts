import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { enablePortal } from '../../../../testing/portals';
import { rig } from '../../../../testing/rig';
import { profiles } from '../../../practice/profiles';

const unlike = (status, { results }) =>
  results
    .filter((result) => result.status !== status)
    .map(({ check, method, code }) => `${check} by ${method}: ${code}`);

it('tries every method, leaves the phone as it was, and saves a report that does not name the phone', async () => {
  const { cli, device } = await rig();
  enablePortal(device);
  device.withScrcpy();
  const { state, files } = device.phone.useProfile({
    properties: { ...profiles.emulator.properties, 'ro.serialno': 'R58M1234' },
  });
  state.clipboard = 'private';
  const settings = { ...state.settings };
  const { ok, file, report } = (await cli('doctor', '--self-test', '--json')).json();
  expect([ok, unlike('ok', report), report.results.length]).toEqual([true, [], 20]);
  expect(state.settings).toMatchObject(settings);
  expect([state.clipboard, state.front, files.list('/data/local/tmp')]).toEqual([
    'private',
    'com.android.launcher3',
    [],
  ]);
  const saved = readFileSync(file, 'utf8');
  expect(JSON.parse(saved)).toEqual(report);
  expect(saved).not.toMatch(/R58M1234|test-phone|private|\/tmp/);
});

it('reports what fails by its code alone, and opens no port on a phone that is not dedicated', async () => {
  const { cli, device } = await rig();
  device.phone.useProfile(profiles['silenced-log']);
  device.answer(/^input text/, 'java.lang.RuntimeException: mail to owner@example.com\n');
  const { code, stdout, json } = await cli('doctor', '--self-test', '--json');
  expect(code).toBe(3);
  expect(unlike('ok', json().report)).toEqual(
    expect.arrayContaining([
      'typing by input text: COMMAND_FAILED',
      'log by logcat: LOG_SILENCED',
      'tree by snapshot helper (session): NOT_DEDICATED',
    ]),
  );
  expect(stdout).not.toContain('example.com');
  expect(device.commands.join()).not.toContain('sessionPort');
});

it('taps and types nothing if the search page does not open, or the phone is locked', async () => {
  const { cli, device } = await rig();
  device.open('com.android.contacts');
  device.answer(/APP_SEARCH_SETTINGS/, 'Error: Activity not started, unable to resolve Intent\n');
  expect((await cli('doctor', '--self-test')).stdout).toContain('input: skipped, NO_SEARCH_PAGE');
  device.phone.useProfile(profiles['pin-lock']);
  expect(await cli('doctor', '--self-test')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('DEVICE_LOCKED'),
  });
  expect(device.touches).toEqual([]);
});
