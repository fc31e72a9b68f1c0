import { expect, it, onTestFinished } from 'vitest';
import { screenText } from '#shared/screen/text';
import { SHOP } from '../../../testing/flows';
import { webDriverRig } from '../../../testing/webdriver';
import { failure, startWebDriverServer } from '../../../testing/webdriver-servers';
import { Phone } from '../../practice/phone';
import { isAllowed } from '../sharing/lend/allowed-commands';
import { platformOf } from './platforms';

/** It is 1080 × 2400. */
const png = (await new Phone().screenshot()).toString('base64');
const ACTIVE = { 'element-6066-11e4-a52e-4f735466cecf': 'e1' };

/** A driver that answers with these values, by route or by script. It takes every other command. */
async function driverRig(caps, values) {
  const server = await startWebDriverServer(({ route, body }) => {
    const value = {
      'POST session': { sessionId: 's', capabilities: caps },
      'GET screenshot': png,
      ...values,
    }[body?.script ?? route];
    return typeof value === 'function' ? value(body) : { value };
  });
  const world = await webDriverRig(server, caps);
  // A device that is shared passes on only the commands of a list, which must not fall behind the drivers.
  onTestFinished(() => {
    const refused = server.requests.filter(({ route, body }) => {
      const [method, path = ''] = route.split(' ');
      return !/^(session|status|)$/.test(path) && !isAllowed(platformOf(caps), method, path, body ?? {});
    });
    expect(refused.map(({ route, body }) => [route, body])).toEqual([]);
  });
  const sent = (pattern) =>
    server.requests.flatMap(({ body }) =>
      pattern.test(body?.script ?? '') ? [[body.script, body.args[0]]] : [],
    );
  return { ...world, ...(await world.hand(world.id)), sent };
}

it('a Mac is clicked in points, and its shortcuts use Command', async () => {
  const node = (type, attributes, y) =>
    `<XCUIElementType${type} identifier="" label="" title="" enabled="true" x="20" y="${y}" width="100" height="20" ${attributes}/>`.replace(
      / (\w+)=""(?=.* \1=)/g,
      '',
    );
  const { act, look, sent, server } = await driverRig(
    { platformName: 'mac', 'appium:bundleId': 'com.apple.TextEdit' },
    {
      'GET window/rect': { x: 0, y: 0, width: 540, height: 1200 },
      'GET element/active': () => failure(404, 'no such element'),
      'GET source': `<XCUIElementTypeApplication title="TextEdit" x="0" y="0" width="0" height="0">${[
        node('Button', 'title="Save" identifier="save"', 100),
        node('CheckBox', 'title="Wrap" value="1"', 200),
        node('TextField', 'label="Name" value="Draft"', 300),
      ].join(
        '',
      )}<XCUIElementTypeMenuItem title="Quit" x="0" y="1200" width="0" height="0"/></XCUIElementTypeApplication>`,
    },
  );
  expect(screenText(await look()).split('\n')).toEqual([
    'App: com.apple.TextEdit (1080x2400)',
    '[1] button "Save"',
    '[2] checkbox "Wrap" on',
    '[3] field "Name" = "Draft"',
  ]);
  await act({ action: 'right_click', id: 'save' });
  await act({ action: 'hover', id: 'save' });
  await act({ action: 'tap', id: 'save', modifiers: 'ctrl+shift' });
  await act({ action: 'press', key: 'ctrl+shift+s' });
  expect(sent(/^macos/)).toEqual([
    ['macos: rightClick', { x: 70, y: 110 }],
    ['macos: hover', { x: 70, y: 110 }],
    ['macos: click', { x: 70, y: 110, keyModifierFlags: 18 }],
    ['macos: keys', { keys: [{ key: 's', modifierFlags: 18 }] }],
  ]);
  expect(server.sent('POST session')[0].body.capabilities.alwaysMatch).toMatchObject({
    'appium:noReset': true,
    'appium:skipAppKill': true,
  });
});

it("Windows is clicked from the screen's corner, and has no element that is off the screen", async () => {
  const { act, look, sent } = await driverRig(
    { platformName: 'windows', 'appium:app': 'C:\\Windows\\notepad.exe' },
    {
      'GET window/rect': { x: 300, y: 200, width: 1080, height: 2400 },
      'GET source': `<?xml version="1.0" encoding="utf-16"?><Window Name="Notepad" x="0" y="0" width="1080" height="2400">
        <Edit Name="PIN" IsPassword="True" HasKeyboardFocus="True" x="10" y="10" width="100" height="20"/>
        <Button Name="OK" AutomationId="ok" IsEnabled="True" x="10" y="50" width="100" height="20"/>
        <Button Name="Print" IsEnabled="False" x="10" y="90" width="100" height="20"/>
        <Button Name="Far" IsOffscreen="True" x="10" y="130" width="100" height="20"/></Window>`,
    },
  );
  expect(screenText(await look()).split('\n')).toEqual([
    'App: notepad.exe (1080x2400)',
    '[1] field "PIN" empty focused password',
    '[2] button "OK"',
    '[3] button "Print" disabled',
  ]);
  await act({ action: 'tap', text: 'OK' });
  await act({ action: 'hover', text: 'OK' });
  await act({ action: 'tap', text: 'OK', modifiers: 'ctrl+meta' });
  await act({ action: 'type', text: 'Zoë' });
  await act({ action: 'press', key: 'alt+f4' });
  expect(sent(/^windows/)).toEqual([
    ['windows: click', { x: 360, y: 260 }],
    ['windows: hover', { startX: 360, startY: 260, endX: 360, endY: 260, durationMs: 0 }],
    ['windows: click', { x: 360, y: 260, modifierKeys: ['ctrl', 'win'] }],
    ['windows: keys', { actions: [{ text: 'Zoë' }] }],
    [
      'windows: keys',
      {
        actions: [
          { virtualKeyCode: 0x12, down: true },
          { virtualKeyCode: 0x73 },
          { virtualKeyCode: 0x12, down: false },
        ],
      },
    ],
  ]);
});

it("Android gets key codes and permissions, and a crash is read from the driver's logcat", async () => {
  const log = [];
  const line = (level, tag, text) => ({ message: `01-01 10:00:00.000  4001  4001 ${level} ${tag}: ${text}` });
  const crash = [
    'FATAL EXCEPTION: main',
    `Process: ${SHOP}, PID: 4001`,
    'java.lang.IllegalStateException: no cart',
  ];
  const { play, sent } = await driverRig(
    { platformName: 'Android' },
    {
      'GET window/rect': { x: 0, y: 0, width: 1080, height: 2400 },
      'GET element/active': ACTIVE,
      'GET source': `<hierarchy rotation="0" width="1080" height="2280"><android.widget.Button class="android.widget.Button" package="${SHOP}" text="Buy" clickable="true" bounds="[0,100][200,200]"/></hierarchy>`,
      'mobile: isAppInstalled': true,
      'mobile: getPermissions': ({ args }) => ({
        value: args[0].type === 'denied' ? ['android.permission.CAMERA'] : [],
      }),
      'POST actions': () =>
        void log.push(
          line('I', 'appium', 'typed a password'),
          ...crash.map((text) => line('E', 'AndroidRuntime', text)),
        ),
      'POST se/log': () => ({ value: log.splice(0) }),
    },
  );
  const ended = await play(SHOP, '- launchApp\n- back\n- tapOn: Buy');
  expect(ended).toMatchObject({ outcome: 'failed', crash: { app: SHOP, headline: crash[2] } });
  expect(sent(/terminate|activate|change|pressKey/)).toEqual([
    ['mobile: terminateApp', { appId: SHOP }],
    [
      'mobile: changePermissions',
      { appPackage: SHOP, permissions: 'android.permission.CAMERA', action: 'grant' },
    ],
    ['mobile: activateApp', { appId: SHOP }],
    ['mobile: pressKey', { keycode: 4, metastate: 0 }],
  ]);
});

it("a field of Windows is asked for its text, and a phone's browser is left for the phone's own tree", async () => {
  const windows = await driverRig(
    { platformName: 'windows' },
    {
      'GET element/active': ACTIVE,
      'GET element/e1/text': 'Draft',
      'GET source':
        '<Window x="0" y="0" width="900" height="900"><Edit Name="Title" HasKeyboardFocus="True" x="0" y="0" width="90" height="20"/></Window>',
    },
  );
  expect(screenText(await windows.look())).toContain('field "Title" = "Draft"');
  const { look, server } = await driverRig(
    { platformName: 'iOS', browserName: 'Safari' },
    {
      'GET window/rect': { x: 0, y: 0, width: 360, height: 800 },
      'GET source':
        '<XCUIElementTypeApplication bundleId="com.apple.mobilesafari" x="0" y="0" width="360" height="800"/>',
    },
  );
  expect(await look()).toMatchObject({ app: 'com.apple.mobilesafari', scale: 3 });
  const routes = server.requests
    .map(({ route }) => route)
    .filter((route) => /context|rect|source/.test(route));
  expect(routes).toEqual(['POST context', 'GET window/rect', 'GET source']);
});
