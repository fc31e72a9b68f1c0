// Faults that users of other Android tools have reported, each named after its report.
import { loadImage } from '@napi-rs/canvas';
import { expect, it } from 'vitest';
import { stepsOf } from '#shared/runs/fold';
import { makeBare, withoutServer } from '../../testing/portals';
import { rig } from '../../testing/rig';
import { button, dumpOf, label, node } from '../../testing/screens';

const NOT_IDLE = 'ERROR: could not get idle state.\n';
const sent = (device, start) => device.commands.filter((command) => command.startsWith(start));

async function inContacts(arrange = makeBare, options = {}) {
  const setup = await rig(options);
  arrange(setup.device);
  setup.device.open('com.android.contacts');
  return { ...setup, ...(await setup.hand()) };
}

it.each([
  ['1, mobile-mcp#447: the shell neither drops nor expands', '#general ~/notes'],
  ['2, mobile-use#87: no space appears in', 'Some%sText'],
])('%s %s', async (_, text) => {
  const { act, device } = await inContacts();
  await act({ action: 'type', id: 'search', text });
  expect(device.page().fields.search).toBe(text);
});

it('3, midscene#1833: ö is typed by a Unicode route, or refused before anything is', async () => {
  const [bare, equipped] = [await inContacts(), await inContacts((device) => device.withScrcpy())];
  const typing = { action: 'type', id: 'search', text: 'Köln' };
  expect(await bare.act(typing)).toMatchObject({ error: { code: 'TEXT_UNSUPPORTED' } });
  await equipped.act(typing);
  expect([bare.device.inputs(), equipped.device.page().fields.search]).toEqual([[], 'Köln']);
});

it.each([
  ['are typed again slowly, beside what was there', 1, 'ok', 'no. 110101199003074518'],
  ['are a failure if they vanish again', Infinity, 'refused', 'no. 111119937451'],
])('4, midscene#2056: digits that vanish %s', async (_, times, status, held) => {
  const { act, device } = await inContacts();
  await act({ action: 'type', id: 'search', text: 'no. ' });
  device.answer(/^input text/, async (command) => (await device.shell(command.replace(/0|8$/g, ''))).stdout, {
    times,
  });
  expect((await act({ action: 'type', id: 'search', text: '110101199003074518' })).status).toBe(status);
  expect(device.page().fields.search).toBe(held);
});

it('5, agent-device#1239: an index from before Back is refused', async () => {
  const { cli, device } = await inContacts();
  await cli('tap', '--text', 'Bank');
  await cli('snapshot');
  await cli('back');
  expect(await cli('tap', '--index', '3')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('TARGET_STALE'),
  });
  expect(device.touches).toHaveLength(1);
});

it.each([
  ['is read again', 'screencap', 'The screen changed.'],
  ['is called doubtful if it stays', 'never', 'The screenshot changed, but the elements did not.'],
])("6, agent-device#1254: the last page's tree under a new picture %s", async (_, until, message) => {
  const { act, look, device } = await inContacts();
  const seen = await look();
  const dump = async () => (await device.shell('uiautomator dump /sdcard/d; cat /sdcard/d')).stdout;
  const cached = await dump();
  device.commands.length = 0;
  device.answer(/^uiautomator/, () => (sent(device, until).length > 0 ? dump() : cached));
  expect((await act({ action: 'tap', text: 'Bank' }, seen)).message).toBe(message);
});

it('7, mobilerun#443: a button under a sibling is tapped where it is free, or not at all', async () => {
  const { act, device } = await inContacts();
  const cover = (bounds, order = {}) => node('Button', bounds, { text: 'Banner', clickable: true, ...order });
  let screen;
  device.answer(/^uiautomator/, () => screen);
  const tapUnder = async (...nodes) => {
    screen = dumpOf(...nodes);
    device.commands.length = 0;
    const { error } = await act({ action: 'tap', text: 'Save' });
    return device.inputs()[0] ?? error.code;
  };
  expect(await tapUnder(button('Save', 0), cover([200, 0, 600, 100]))).toBe('input tap 120 50');
  expect(await tapUnder(button('Save', 0), cover([0, 0, 300, 100]), cover([300, 0, 600, 100]))).toBe(
    'TARGET_COVERED',
  );
  const [below, above] = [{ 'drawing-order': 1 }, { 'drawing-order': 2 }];
  expect(await tapUnder(cover([0, 0, 1080, 900], above), button('Save', 0, below))).toBe('TARGET_COVERED');
  expect(await tapUnder(button('Save', 0, above), cover([0, 0, 1080, 900], below))).toBe('input tap 270 50');
});

it('8, appium-inspector#701: after a rotation an index lands on its element, and an old point is refused', async () => {
  const { act, look, device } = await inContacts(withoutServer);
  const upright = await look();
  await device.shell('settings put system accelerometer_rotation 0; settings put system user_rotation 1');
  expect(await act({ action: 'tap', x: 940, y: 2190 }, upright)).toMatchObject({ status: 'refused' });
  await act({ action: 'tap', text: 'Create contact' }, upright);
  expect([device.touches, device.page().page]).toEqual([[{ x: 2260, y: 874 }], 'form']);
});

it('9, adbutils#9: an overridden size wins, turned as the screen is', async () => {
  const { look, device } = await inContacts();
  await device.shell(
    'wm size 1200x2000; settings put system accelerometer_rotation 0; settings put system user_rotation 3',
  );
  expect(await look()).toMatchObject({ width: 2000, height: 1200, rotation: 3 });
});

it('10, agent-device#184: on a foldable the picture is found behind the warning, of the display in use', async () => {
  const { cli, device } = await inContacts();
  const open = await device.phone.screenshot();
  await device.shell('input keyevent SLEEP');
  const warning = Buffer.from('[Warning] Multiple displays were found, but no display id was specified!\n');
  device.answer(/^screencap -p$/, Buffer.concat([warning, await device.phone.screenshot()]));
  device.answer(/^screencap -p -d 22$/, Buffer.concat([Buffer.from('note\n'), open]));
  const viewport = (id, display) =>
    `DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=${id}, uniqueId='local:${display}'}`;
  device.answer(/^dumpsys display$/, `mViewports=[${viewport(1, 11)}, ${viewport(0, 22)}]`);
  expect(Buffer.from((await cli('screenshot')).stdout, 'base64').equals(open)).toBe(true);
});

it.each(['fl=LAYOUT_IN_SCREEN SECURE SPLIT_TOUCH', 'fl=#81812100 fmt=-3'])(
  '11, Open-AutoGLM#161: a failed screenshot is told from a window with %s',
  async (flags) => {
    const { cli, act, device } = await inContacts();
    device.answer(/^screencap -p$/, (await device.phone.screenshot()).subarray(0, 2000));
    expect((await loadImage(Buffer.from((await cli('screenshot')).stdout, 'base64'))).width).toBe(1080);
    device.answer(/^screencap/, '', { exitCode: 1 });
    expect(await cli('screenshot')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('SCREENSHOT_FAILED'),
    });

    device.answer(/^dumpsys window/, async (command) =>
      (await device.shell(command)).stdout.replace(/Window #1.*\n/, `$&    ${flags}\n`),
    );
    expect(await cli('screenshot')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('SCREEN_SECURE'),
    });
    expect(await act({ action: 'tap', text: 'Bank' })).toMatchObject({
      status: 'ok',
      frame: { screen: { secure: true } },
    });
  },
);

it('12, mobilewright#117: an endless animation costs one dump, and the run goes on by points until it ends', async () => {
  // In the pixels of the picture that the model is sent.
  const roll = { action: 'tap', x: 230, y: 414 };
  const { run, device, model } = await rig({ replies: [roll, roll, { action: 'home' }, { action: 'done' }] });
  device.open('com.example.dice');
  device.phone.files.write('/sdcard/window_dump.xml', Buffer.from(dumpOf(label('Old page', 0))));
  device.answer(/^uiautomator/, NOT_IDLE, { times: 1 });
  let rolls = 0;
  device.intercept(/^screencap/, (_, real) => {
    device.phone.state.appData['com.example.dice'] = { rolls: ++rolls };
    return real;
  });
  expect((await run('Roll twice')).outcome).toBe('unverified');
  expect(device.touches).toHaveLength(2);
  expect(
    device.commands
      .slice(0, device.commands.indexOf('input keyevent 3'))
      .filter((command) => command.startsWith('uiautomator')),
  ).toHaveLength(1);
  expect(
    model.requests.map(
      ({ prompt }) => /kept changing|Old page|"Contacts"/.exec(prompt.split('<screen>')[1])[0],
    ),
  ).toEqual([...Array(3).fill('kept changing'), '"Contacts"']);
});

it("13, appium#16380: our dumps take turns, and another tool's hold on UiAutomation is named", async () => {
  const { look, device } = await inContacts();
  let [running, most] = [0, 0];
  device.answer(/^uiautomator/, 'Killed\n', { times: 3 });
  device.intercept(/^uiautomator/, (_, real) => async (channel) => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 50));
    running--;
    await real(channel);
  });
  expect((await look()).unreadable).toMatchObject({
    code: 'UI_AUTOMATION_CONFLICT',
    next: expect.stringContaining('Appium'),
  });
  await Promise.all([look(), look(), look()]);
  expect(most).toBe(1);
});

it('14, mobilerun#131: a Portal that is enabled and gives no tree is passed over', async () => {
  const { cli, device } = await inContacts(withoutServer);
  device.answer(
    /state_full/,
    'Row: 0 result={"status":"error","error":"No active window or root filtered out"}\n',
  );
  expect((await cli('snapshot')).stdout).toContain('"Bakery"');
  expect((await cli('doctor')).stdout).toMatch(/Tree: uiautomator\..* The Portal gives no tree/);
});

it('15, mobilerun#282: a moment with no window does not end a run, and is not waited out for ever', async () => {
  const { run, device } = await inContacts();
  const NO_ROOT = 'ERROR: null root node returned by UiTestAutomationBridge.\n';
  device.answer(/^uiautomator/, NO_ROOT, { times: 2 });
  expect((await run('tap Bank')).outcome).toBe('unverified');
  device.answer(/^uiautomator/, NO_ROOT);
  expect((await run('tap Edit')).problem.code).toBe('UI_ROOT_UNAVAILABLE');
});

it('16, auto-phone-scheduler#3: a serial with a space is one device', async () => {
  const { cli, device } = await inContacts();
  const serial = 'adb-x (2)._adb-tls-connect._tcp';
  device.deviceTable.replace([{ serial, state: 'device', services: device.services }]);
  await cli('tap', '--text', 'Bank', '-d', serial);
  expect(device.page().subject).toBe('Bank');
});

it.each([
  ['that had arrived, the run goes on', true, 'unverified', 2],
  ['that had not, the run does not guess', false, 'error', 0],
])(
  '17, scrcpy#1871: after a link drops under a tap %s, and the tap is never sent again',
  async (_, arrives, outcome, touches) => {
    const { begin, services, device } = await inContacts();
    device.intercept(
      /^input tap/,
      (name) => async () => {
        if (arrives) await device.shell(name.replace(/.*:/, ''));
        device.setState('offline');
      },
      1,
    );
    const { id, finished } = await begin('tap Bank, tap Edit');
    await expect.poll(async () => (await services.runs.read(id)).events.at(-1).about).toBe('link_lost');
    device.setState('device');
    const { run, ...ending } = await finished;
    expect([ending.outcome, device.touches.length, stepsOf(run)[0].result.code]).toEqual([
      outcome,
      touches,
      'ACTION_INTERRUPTED',
    ]);
    expect(run.timeline[2].note.about).toBe('link_restored');
  },
);

it('17: an approval given while the phone is away waits for it, but not for another phone in its place', async () => {
  const { run, device } = await inContacts();
  const awayAnd = (meanwhile) => async () => {
    device.setState(undefined);
    meanwhile();
    setTimeout(() => device.setState('device'), 1000);
    return { approved: true };
  };
  await run('tap Bank', { ask: 'every', decide: awayAnd(() => undefined) });
  const swapped = await run('tap Edit', {
    ask: 'every',
    decide: awayAnd(() => device.answer(/ro.serialno/, 'OTHER\n')),
  });
  expect([swapped.reason, device.touches.length, device.page().page]).toEqual([
    expect.stringContaining('Another phone'),
    1,
    'details',
  ]);
});
