import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { failingPosition } from '#shared/runs/fold';
import { CONTACTS, flowRig, NOTES, SETTINGS, SHOP } from '../../../testing/flows';
import { writeFiles } from '../../../testing/write-files';

const passed = { outcome: 'passed', reason: expect.stringMatching(/^Every step ran/) };
const signedIn = (device) =>
  (device.phone.state.appData[SHOP] = { signedIn: true, cart: [], orders: [], productViews: 0 });

it('taps by text, id, pattern, relation, rank and point', async () => {
  const { play, device } = await flowRig();
  signedIn(device);
  const ran = await play(
    SHOP,
    `
- tapOn: {id: add, index: 1}
- tapOn: {text: add, rightOf: "Water.*", below: Desk Lamp, above: Notebook, index: -1}
- tapOn: {id: ".*:id/add", childOf: {containsDescendants: [Notebook, $9.00]}}
- tapOn: {text: Add, below: Notebook, above: Travel Mug, index: -1, repeat: 2, delay: 10}
- doubleTapOn: {text: Add, index: 0}
- assertVisible: {text: Cart (7), enabled: true, focused: false, traits: text}
- assertVisible: {containsChild: Desk Lamp, leftOf: Add}
- assertVisible: {id: add, width: 220, height: 110, tolerance: 5}
- assertNotVisible: {id: add, width: 220, height: 110}
- assertVisible: {id: icon, traits: square}
- assertNotVisible: Desk
- tapOn: {text: Desk Lamp, point: "10%,50%"}`,
  );
  expect(ran).toMatchObject(passed);
  expect(device.phone.state.appData[SHOP].cart).toEqual([
    'Desk Lamp',
    'Water Bottle',
    'Notebook',
    'Wool Socks',
    'Wool Socks',
    'Canvas Backpack',
    'Canvas Backpack',
  ]);
  expect(device.page()).toMatchObject({ page: 'product', subject: 'Desk Lamp' });
});

it('scrolls, swipes, holds and presses keys', async () => {
  const { play, device } = await flowRig();
  const ran = await play(
    CONTACTS,
    `
- scroll
- assertNotVisible: Bakery
- swipe: {direction: DOWN}
- swipe: {from: Bakery, direction: UP}
- swipe: {start: "50%, 60%", end: "50%, 40%", duration: 100}
- scrollUntilVisible: {element: Pizzeria, centerElement: true, speed: 90, timeout: 30000}
- longPressOn: Pizzeria
- assertVisible: Delete contact?
- back
- assertNotVisible: Delete contact?
- pressKey: Home`,
  );
  expect(ran).toMatchObject(passed);
  expect(device.inputs()).toContain('input swipe 540 480 540 2160 400');
  expect(device.inputs()).toContain('input swipe 540 1440 540 960 100');
  expect(device.page().app).toBe('com.android.launcher3');
});

it('types, erases, copies and pastes', async () => {
  const { play, device } = await flowRig({ env: { TAPWARDEN_SECRET_CODE: 'hunter22' } });
  const ran = await play(
    CONTACTS,
    `
- tapOn: {id: floating_action_button, retryTapIfNoChange: true}
- tapOn: Save
- tapOn: Name
- inputText: 007 abc
- eraseText: 4
- copyTextFrom: {id: name}
- pressKey: Tab
- pasteText
- setClipboard: \${maestro.copiedText + 1}
- pasteText
- pressKey: enter
- inputRandomNumber: {length: 5}
- inputText: {text: x, optional: true}
- pressKey: Tab
- inputRandomEmail
- pressKey: Tab
- inputText: \${secret.CODE} \\\${kept}
- hideKeyboard`,
  );
  expect(ran.reason).toBe('Every step ran, with 1 warning.');
  expect(device.page().fields).toEqual({
    name: '007',
    company: '0070071',
    phone: expect.stringMatching(/^\d{5}$/),
    email: expect.stringMatching(/^\S+@example\./),
    notes: 'hunter22 ${kept}',
  });
  expect(device.phone.state.keyboardShown).toBe(false);
});

it('types random words', async () => {
  const { play, device } = await flowRig();
  const kinds = ['PersonName', 'CityName', 'CountryName', 'ColorName']
    .map((kind) => `- inputRandom${kind}`)
    .join('\n');
  expect(
    await play(CONTACTS, `- tapOn: Search contacts\n- inputRandomText: {length: 11}\n${kinds}`),
  ).toMatchObject(passed);
  expect(device.inputs().filter((input) => input.startsWith('input text'))).toHaveLength(5);
  expect(device.page().fields.search).toMatch(/^[a-z]{11}[A-Z].{10,}/);
});

it('launches, stops, kills and clears apps, and sets their permissions', async () => {
  const { play, device } = await flowRig();
  const { state } = device.phone;
  const granted = () =>
    ['CAMERA', 'POST_NOTIFICATIONS'].map(
      (name) => state.settings[`permission/${NOTES}/android.permission.${name}`],
    );
  state.appData[NOTES] = [];
  const ran = await play(
    NOTES,
    `
- launchApp: {clearState: true, arguments: {on: true, n: 3, s: "3", z: 007}}
- assertVisible: Groceries.*
- tapOn: New
- pressKey: Home
- launchApp: {stopApp: false}
- assertVisible: New note
- pressKey: Home
- killApp
- launchApp: {stopApp: false}
- assertNotVisible: New note
- assertInFront`,
  );
  expect(ran).toMatchObject(passed);
  expect(device.inputs().join()).toContain('--ez on true --ei n 3 --es s 3 --es z 007');
  expect(granted()).toEqual(['true', 'true']);

  signedIn(device);
  const second = await play(
    NOTES,
    `
- setPermissions: {permissions: {camera: allow, all: deny}}
- stopApp
- clearKeychain
- clearState: ${SHOP}
- openLink: shop://cart`,
  );
  expect(second).toMatchObject(passed);
  expect([granted(), state.tasks[NOTES], state.appData[SHOP].signedIn, device.page().page]).toEqual([
    ['true', 'false'],
    [],
    false,
    'cart',
  ]);
});

it('sets the conditions of the device, and gives it its own location back', async () => {
  const { play, device } = await flowRig();
  const ran = await play(
    SETTINGS,
    `
- setOrientation: LANDSCAPE_RIGHT
- setAirplaneMode: disabled
- toggleAirplaneMode
- toggleDarkMode
- assertDarkMode
- setDarkMode: disabled
- assertLightMode
- setLocation: {latitude: 52.35, longitude: -4.9}
- travel: {points: ["0, 0", "0, 1"], speed: 70000}
- addMedia: [./a cat.png]`,
    { files: { 'a cat.png': 'pixels' } },
  );
  expect(ran).toMatchObject(passed);
  const { settings } = device.phone.state;
  expect(settings).toMatchObject({
    'system/accelerometer_rotation': '1',
    'global/airplane_mode_on': '0',
    'secure/ui_night_mode': '1',
  });
  expect(device.commands).toContain('cmd connectivity airplane-mode enable');
  expect(device.commands).toContain('settings put system user_rotation 3');
  expect(settings).not.toHaveProperty('location/gps');
  const places = device.commands.flatMap(
    (command) => /gps --location '(.*)'/.exec(command)?.[1].replace(/\.?0+\b(?!\.)/g, '') ?? [],
  );
  expect(places).toEqual(['52.35,-4.9', '0,0', '0,0.5', '0,1']);
  expect(String(device.phone.files.read('/sdcard/Pictures/a cat.png'))).toBe('pixels');
});

it('takes and compares screenshots, and records a video', async () => {
  const { play, home } = await flowRig();
  const ran = await play(
    CONTACTS,
    `
- startRecording: out/film
- waitForAnimationToEnd
- takeScreenshot: out/whole
- takeScreenshot: {path: out/part, cropOn: {id: search}}
- assertScreenshot: {path: out/part.png, cropOn: {id: search}, thresholdPercentage: 100}
- stopRecording
- setDarkMode: enabled
- assertScreenshot: out/whole`,
  );
  expect(ran).toMatchObject({
    outcome: 'failed',
    reason: expect.stringMatching(
      /flow.yaml:10: [\d.]+% of the pixels match out.whole.png, and 95% must match/,
    ),
  });
  expect(readFileSync(path.join(home, 'out/part.png')).readUInt32BE(16)).toBe(968);
  expect(readFileSync(path.join(home, 'out/film.mp4')).includes('moov')).toBe(true);
  expect((await play(CONTACTS, '- takeScreenshot: ../escaped')).outcome).toBe('error');
  expect(existsSync(path.join(home, '../escaped.png'))).toBe(false);
});

it('follows conditions, loops, retries, variables and hooks', async () => {
  const { play, device } = await flowRig();
  signedIn(device);
  const files = {
    'sub/add.yaml':
      'env:\n  ITEM: ${ITEM || "Notebook"}\n---\n- tapOn: {id: add, childOf: {containsDescendants: ["${ITEM}"]}}',
    'count.js': 'const step = Number(BY); output.n += step; console.log("n", output.n)',
  };
  const header =
    'env:\n  TWO: 2\nonFlowStart:\n  - evalScript: ${output.n = 0}\nonFlowComplete:\n  - tapOn: {id: cart}\n';
  const ran = await play(
    SHOP,
    `
- runFlow: {file: sub/add.yaml, env: {ITEM: "\${GIVEN}"}}
- repeat: {times: "\${TWO}", commands: [runFlow: sub/add.yaml]}
- runFlow: {when: {visible: Gone}, commands: [back]}
- runFlow: {when: {platform: iOS}, commands: [back]}
- runFlow: {when: {notVisible: Gone, true: "\${UNSET === undefined}"}, commands: [tapOn: {id: add, index: 0}]}
- repeat: {while: {true: "\${output.n < 4}"}, commands: [runScript: {file: count.js, env: {BY: 2}}]}
- retry: {maxRetries: 2, commands: [evalScript: "\${output.n++}", assertTrue: "\${output.n == 7}"]}
- tapOn: {text: Gone, optional: true}
- assertTrue: \${output.n > 7}
- back`,
    { files, header, variables: { GIVEN: 'Desk Lamp' } },
  );
  expect(ran).toMatchObject({
    outcome: 'failed',
    reason: expect.stringMatching(/flow.yaml:17: \$\{output.n > 7\} evaluated to "false"/),
  });
  expect(ran.notes).toEqual(['n 2', 'n 4', 'Retry 1 of 2.', 'Retry 2 of 2.']);
  expect(device.phone.state.appData[SHOP].cart).toEqual([
    'Desk Lamp',
    'Notebook',
    'Notebook',
    'Canvas Backpack',
  ]);
  expect(device.page().page).toBe('cart');
  expect(ran.run.timeline[failingPosition(ran.run)].start.line).toBe(17);
});

it('waits for what comes late, and says what came closest to what never comes', async () => {
  const { play, device } = await flowRig();
  const late = play(
    SHOP,
    '- extendedWaitUntil: {visible: Desk Lamp, notVisible: Sign in, timeout: 30000}\n- assertVisible: Desk Lamps',
  );
  await expect
    .poll(() => device.commands.filter((command) => command.startsWith('am instrument')).length)
    .toBeGreaterThan(5);
  signedIn(device);
  expect((await late).reason).toMatch(
    /flow.yaml:4: Looked for "Desk Lamps" for 1.5 s. The closest is "Desk Lamp"/,
  );
  expect((await play(SHOP, '- assertVisible: {text: Desk Lamp, checked: true}')).reason).toContain(
    'There is "Desk Lamp", but it does not fit the rest',
  );
});

it('takes a screen with no tree for an error, never for an absence', async () => {
  const { play, device } = await flowRig();
  device.answer(/uiautomator/, 'ERROR: could not get idle state.');
  expect((await play(SHOP, '- assertNotVisible: {text: Anything, optional: true}')).outcome).toBe('error');
});

it('holds a flow to deny rules, though it asks about nothing', async () => {
  const { play, device } = await flowRig({ settings: { rules: [{ effect: 'deny', label: 'Sign out' }] } });
  signedIn(device);
  expect(await play(SHOP, '- tapOn: {text: Sign out, optional: true}')).toMatchObject({
    outcome: 'error',
    problem: { code: 'DENIED' },
  });
  expect(device.phone.state.appData[SHOP].signedIn).toBe(true);
});

it('types no secret that only a screen or a script has named', async () => {
  const { play, device } = await flowRig({ env: { TAPWARDEN_SECRET_CODE: 'hunter22' } });
  const ran = await play(SHOP, '- tapOn: Email\n- inputText: ${"$" + "{secret.CODE}"}');
  expect([ran.problem.code, device.page().fields]).toEqual(['DENIED', {}]);
});

it("runs DroidClaw's flows, and the catalogue's actions", async () => {
  const { play, device } = await flowRig();
  const ran = await play(
    CONTACTS,
    `
- launchApp
- wait: 0.1
- tap: "create"
- tap: "name"
- type: "Kiosk"
- clear
- type: 007
- tap: save
- keyevent: 4
- swipe: up
- scroll: up
- longpress: [500, 900]
- settings: "display"
- shell: "settings put global ran yes"
- done: "Made"
- home`,
  );
  expect(ran).toMatchObject(passed);
  expect(device.inputs().join()).not.toContain('force-stop');
  expect(device.phone.state.appData[CONTACTS].at(-1).name).toBe('007');
  expect([device.page().app, device.phone.state.settings['global/ran']]).toEqual([SETTINGS, 'yes']);
  expect(
    await play(CONTACTS, '- type: {id: search, text: Zoo, clear: true}\n- rotate: landscape'),
  ).toMatchObject(passed);
  expect(device.page().fields.search).toBe('Zoo');
  expect(device.commands).toContain('settings put system user_rotation 1');
});

it("passes after the agent's work only if a check follows it", async () => {
  const { play, device } = await flowRig();
  const goal = '- goal: tap Display, turn on Dark theme';
  expect((await play(SETTINGS, `- assertVisible: Display\n${goal}`)).outcome).toBe('unverified');
  expect(device.commands).toContain('cmd uimode night no');
  expect((await play(SETTINGS, `${goal}\n- assertDarkMode`)).outcome).toBe('passed');
});

it('runs every goal of a workflow, and fails if one did', async () => {
  const replies = [{ action: 'tap', text: 'Bakery' }, { action: 'tap', text: 'Display' }, { action: 'done' }];
  const { playFile, home, device, model } = await flowRig({ replies });
  const steps = [
    { app: CONTACTS, goal: 'First', maxSteps: 1, formData: { Code: '007' } },
    { app: SETTINGS, goal: 'Second' },
  ];
  const ran = await playFile(
    writeFiles(home, { 'w.json': JSON.stringify({ name: 'Both', steps }, null, '\t') }),
  );
  expect(ran).toMatchObject({
    outcome: 'failed',
    reason: expect.stringMatching(/w.json:4: The limit of 1 step/),
  });
  expect(JSON.stringify(model.requests[0])).toContain('Code: \\"007\\"');
  expect(device.page()).toMatchObject({ app: SETTINGS, subject: expect.anything() });
  expect(model.requests).toHaveLength(3);
});

it('drags on a phone, and names the end of a drag that is missing', async () => {
  const { play, device } = await flowRig();
  const ran = await play(
    SETTINGS,
    `
- drag_and_drop: {text: Display, to_text: Battery}
- drag_and_drop: {text: Battery, to_text: Nowhere}`,
  );
  expect(ran).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('Looked for "Nowhere"') });
  expect(device.commands.filter((command) => command.startsWith('input'))).toEqual([
    'input draganddrop 540 1400 540 1000 1500',
  ]);
});
