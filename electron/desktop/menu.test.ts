import { expect, it } from 'vitest';
import { menuCommands } from '#shared/menu-commands';
import { applicationMenu } from './menu';

const itemsOf = (platform, isPackaged, actions = {}) =>
  applicationMenu({ platform, isPackaged }, actions).flatMap(({ submenu = [] }) => submenu);

it.each(['darwin', 'win32', 'linux'])('on %s offers each command once, and a way to quit', (platform) => {
  const sent = [];
  const items = itemsOf(platform, true, { send: (command) => sent.push(command) });
  for (const { id, click } of items) if (id in menuCommands) click();
  expect(sent.sort()).toEqual(Object.keys(menuCommands).sort());
  expect(items.filter(({ role }) => role === 'quit')).toHaveLength(1);
});

it('keeps the developer tools out of an installed app', () => {
  const hasTools = (isPackaged) => itemsOf('linux', isPackaged).some(({ role }) => role === 'toggleDevTools');
  expect([hasTools(true), hasTools(false)]).toEqual([false, true]);
});
