import { expect, it } from 'vitest';
import { hidePackages } from '../../testing/portals';
import { rig } from '../../testing/rig';
import { PORTAL } from '../practice/portal/presence';
import { STOCK_KEYBOARD } from '../practice/state';

it('a dump that fails while a keyboard is borrowed is our trouble, and the keyboard is given back', async () => {
  const { run, device } = await rig();
  hidePackages(device, PORTAL);
  const cutNextDump = (_, service) => {
    device.answer(/^uiautomator/, '<hierarchy rotation="0"><node', { times: 1 });
    return service;
  };
  device.intercept(/^ime set/, cutNextDump, 1);
  const { outcome, problem } = await run('open Contacts, type "Café" into Search contacts');
  expect([outcome, problem.code]).toEqual(['error', 'UI_DUMP_FAILED']);
  expect(device.commands.join()).not.toContain('ADB_INPUT');
  expect(device.phone.state.settings['secure/default_input_method']).toBe(STOCK_KEYBOARD);
});
