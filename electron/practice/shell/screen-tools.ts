import { keyCodeOf, keyNameOf } from '#shared/actions/android-keys';
import { FileError } from '../files';
import type { Phone } from '../phone';
import { dumpXml } from '../ui/dump';
import { killall, pkill, screenrecord } from '../video/recorder';
import { type Call, fail, lines, operands, type Output, thrown, type Tool } from './tool';

const nameOf = (key: string): string => keyNameOf(keyCodeOf(key) ?? 0);

function input({ args, phone }: Call): Output {
  const [command = '', ...rest] = /^(touchscreen|keyboard)$/.test(args[0] ?? '') ? args.slice(1) : args;
  if (command === 'text') {
    const [text] = rest;
    if (text === undefined) return thrown('text', 'IllegalArgumentException: Argument expected after "text"');
    if (/[^ -~\n\t]/.test(text))
      return thrown('text', 'NullPointerException: Attempt to get length of null array');
    for (const piece of text.replaceAll('%s', ' ').split(/([\n\t])/)) {
      if (piece === '\n' || piece === '\t') phone.press(piece === '\n' ? 'ENTER' : 'TAB');
      else phone.type(piece);
    }
  } else if (command === 'keyevent') {
    // An unknown name is no error. Android's own names are in capitals.
    for (const key of operands(rest).filter((name) => name === name.toUpperCase())) {
      phone.press(nameOf(key));
    }
  } else if (command === 'keycombination') {
    const keys = rest.map(nameOf);
    phone.press(keys.at(-1) ?? '', keys.includes('CTRL_LEFT'));
  } else if (command === 'motionevent') {
    const event = (['down', 'move', 'up', 'cancel'] as const).find((name) => name === rest[0]?.toLowerCase());
    const [x = NaN, y = NaN] = rest.slice(1).map(Number);
    if (!event || Number.isNaN(x + y))
      return thrown(command, `IllegalArgumentException: Invalid arguments for command: ${command}`);
    phone.fingers.feel(event, 0, { x, y });
  } else if (['tap', 'swipe', 'draganddrop'].includes(command)) {
    const numbers = rest.map(Number);
    if (numbers.length < (command === 'tap' ? 2 : 4) || numbers.some(Number.isNaN)) {
      return thrown(command, `IllegalArgumentException: Invalid arguments for command: ${command}`);
    }
    const [x = 0, y = 0, toX = x, toY = y, ms = 300] = command === 'tap' ? numbers.slice(0, 2) : numbers;
    phone.touch({ x, y }, { x: toX, y: toY }, command === 'tap' ? 0 : ms);
  } else {
    return fail(`Unknown command: ${command}`, 255);
  }
  return {};
}

/** Exits with 0 whatever happens, and claims success for a file that it could not write. */
function uiautomator({ args, phone, terminal }: Call): Output {
  const [command, file = '/sdcard/window_dump.xml'] = operands(args);
  if (command !== 'dump') return { stderr: lines('Usage: uiautomator <subcommand> [options]') };
  if (phone.helper.isRunning) return fail('Killed', 137);
  if (!phone.state.awake)
    return { stderr: lines('ERROR: null root node returned by UiTestAutomationBridge.') };
  const { view, app } = phone.reportedWindow();
  const xml = dumpXml(view, app, phone.display.rotation);
  const success = lines(`UI hierchary dumped to: ${file}`);
  if (file === '/dev/tty') return { stdout: (terminal ? xml : '') + success };
  try {
    phone.files.write(file, Buffer.from(xml));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return { stdout: success };
}

async function screencap({ args, phone }: Call): Promise<Output> {
  const file = operands(args).find((arg) => !/^\d+$/.test(arg));
  const picture = await (args.includes('-p') || file?.endsWith('.png')
    ? phone.screenshot()
    : rawPixels(phone));
  if (file === undefined) return { stdout: picture };
  phone.files.write(file, picture);
  return {};
}

async function rawPixels(phone: Phone): Promise<Buffer> {
  const scene = phone.scene();
  const { draw } = await import('../ui/draw');
  const [RGBA, SRGB] = [1, 1];
  return Buffer.concat([
    Buffer.from(new Uint32Array([scene.display.width, scene.display.height, RGBA, SRGB]).buffer),
    draw(scene).data(),
  ]);
}

export const screenTools: Record<string, Tool> = {
  input,
  uiautomator,
  screencap,
  screenrecord,
  killall,
  pkill,
};
