import { PORTAL_KEYBOARD } from '../portal/api';
import { STOCK_KEYBOARD } from '../state';
import { type Call, fail, operands, type Output, print, valueAfter } from './tool';

const [CURRENT, ENABLED] = ['secure/default_input_method', 'secure/enabled_input_methods'];
const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
const INSTALLED = [STOCK_KEYBOARD, PORTAL_KEYBOARD, ADB_KEYBOARD];

export function ime({ args, phone: { state } }: Call): Output {
  const [command, id = ''] = operands(args);
  const { settings } = state;
  const enabled = (settings[ENABLED] ?? STOCK_KEYBOARD).split(':');
  if (command === 'list') return print(...(args.includes('-a') ? INSTALLED : enabled));
  if (!(command === 'set' ? enabled : INSTALLED).includes(id))
    return fail(`Unknown input method ${id} cannot be selected for user #0`, 255);
  if (command === 'set') {
    // The new keyboard has no connection to the field until that is touched again.
    if (settings[CURRENT] !== id) state.keyboardShown = false;
    settings[CURRENT] = id;
    return print(`Input method ${id} selected for user #0`);
  }
  settings[ENABLED] = [
    ...enabled.filter((other) => other !== id),
    ...(command === 'enable' ? [id] : []),
  ].join(':');
  return print(`Input method ${id}: now ${command === 'enable' ? 'enabled' : 'disabled'} for user #0`);
}

/** ADBKeyBoard's side of `am broadcast`, which completes whether or not anything was typed. */
export function broadcast({ args, phone }: Call): Output {
  const action = valueAfter(args, '-a') ?? '';
  const message = valueAfter(args, 'msg') ?? '';
  if (phone.state.settings[CURRENT] === ADB_KEYBOARD && phone.state.keyboardShown) {
    if (action === 'ADB_INPUT_B64') phone.type(Buffer.from(message, 'base64').toString());
    if (action === 'ADB_INPUT_TEXT') phone.type(message);
    if (action === 'ADB_CLEAR_TEXT') phone.type('', true);
  }
  return print(`Broadcasting: Intent { act=${action} flg=0x400000 }`, 'Broadcast completed: result=0');
}
