import { type Finding, isAttached, namedRoutes } from '../../shared/devices';
import { type Problem, TapwardenError } from '../../shared/errors';
import { isControl, isOnlyPixels } from '../../shared/screen/model';
import { count } from '../../shared/words';
import type { Core } from './core';

const ok = (check: string, detail: string): Finding => ({ check, status: 'ok', detail });
const note = (check: string, detail: string, fix?: string): Finding => ({
  check,
  status: 'note',
  detail,
  fix,
});
const failed = (check: string, { message, next, code }: Problem): Finding => ({
  check,
  status: 'failed',
  detail: message,
  fix: next,
  code,
});

/** Walks from the settings down to the screen, and names the fix for whatever is wrong. It presses and installs nothing. */
export async function diagnose(
  core: Core,
  chosen: string | undefined,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { planner, problem } = await core.preferences.setup();
  const list = await core.devices.list(signal);
  const attached = list.devices.filter(isAttached);
  const findings = [
    problem
      ? failed('Settings', problem)
      : planner.kind === 'model'
        ? ok('Planner', `${planner.name} is set up. It was not contacted.`)
        : note(
            'Planner',
            'No model is set up, so the literal planner runs.',
            'Enter an endpoint in Settings.',
          ),
  ];

  if (list.problem) {
    const needsAdb = chosen === undefined || core.devices.needsAdb(chosen);
    findings.push({ ...failed('adb', list.problem), status: needsAdb ? 'failed' : 'note' });
  } else if (attached.length === 0) {
    const fix =
      'Plug a phone in with USB debugging on, or connect over Wi-Fi. Try another cable if it only charges.';
    findings.push(note('adb', 'The server answers, and no device is attached.', fix));
  } else {
    findings.push(ok('adb', `The server answers, with ${count(attached.length, 'device')}.`));
  }
  for (const id of chosen === undefined ? attached.map((device) => device.id) : [chosen]) {
    try {
      for await (const finding of examine(core, id, signal))
        findings.push({ ...finding, check: chosen ? finding.check : `${id}: ${finding.check}` });
    } catch (error) {
      signal.throwIfAborted();
      findings.push(failed(chosen ? 'Device' : id, TapwardenError.from(error)));
    }
  }
  return findings;
}

async function* examine(core: Core, id: string, signal: AbortSignal): AsyncGenerator<Finding> {
  const device = await core.devices.open(id, signal);
  yield ok('Device', `${device.name}${device.simulated ? ' (simulated)' : ''} answers.`);
  yield* (await device.findings?.(signal)) ?? [];
  if ((await device.display?.isAwake(signal)) === false) {
    yield note('Screen', 'The screen is off, so it was not read.', 'A goal or an action wakes it.');
    return;
  }
  if (await device.display?.isLocked(signal))
    yield note('Lock', 'The screen is locked.', 'Unlock it by hand, or with the unlock action.');

  const { screen } = await device.read(signal, { installs: false });
  if (isOnlyPixels(screen)) yield ok('Screen', `${screen.width}x${screen.height}, driven by pixels.`);
  else if (screen.unreadable) yield failed('Screen', screen.unreadable);
  else if (screen.elements.some(isControl))
    yield ok('Screen', `${count(screen.elements.length, 'element')} in ${screen.app}.`);
  else yield note('Screen', `${screen.app} exposes no controls.`, 'Tap its texts, or tap by position.');

  for (const [purpose, { name, fallback, fix }] of namedRoutes(
    await device.connect(signal, { installs: false }),
  )) {
    yield fallback ? note(purpose, `${name}. ${fallback}`, fix) : ok(purpose, `${name}.`);
  }
  try {
    await device.capture.assertAllowed?.(signal);
    await device.capture.screenshot(signal);
    yield ok('Screenshot', 'It works.');
  } catch (thrown) {
    const error = TapwardenError.from(thrown);
    yield { ...failed('Screenshot', error), status: error.code === 'SCREEN_SECURE' ? 'note' : 'failed' };
  }
}
