import {
  deviceLabel,
  failedFinding,
  type Finding,
  isDiscovered,
  namedBackends,
  noteFinding,
  okFinding,
} from '#shared/devices';
import { TapwardenError } from '#shared/errors';
import { isControl, isOnlyPixels } from '#shared/screen/model';
import { count } from '#shared/text';
import type { Services } from './services';

/** Checks everything from the settings to the screen, and names the fix for each problem. It presses and installs nothing. */
export async function diagnose(
  services: Services,
  chosen: string | undefined,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { planner, problem } = await services.preferences.setup();
  const list = await services.devices.list(signal);
  const attached = list.devices.filter(isDiscovered);
  const findings = [
    problem
      ? failedFinding('Settings', problem)
      : planner.kind === 'model'
        ? okFinding('Planner', `${planner.name} is set up. It was not contacted.`)
        : noteFinding(
            'Planner',
            'No model is set up, so the literal planner runs.',
            'Enter an endpoint in Settings.',
          ),
  ];

  for (const provider of services.devices.providers) {
    const isNeeded = chosen === undefined || services.devices.providerOf(chosen) === provider;
    for (const finding of (await provider.diagnose?.(signal)) ?? [])
      findings.push(isNeeded || finding.status === 'ok' ? finding : { ...finding, status: 'note' });
  }
  for (const id of chosen === undefined ? attached.map((device) => device.id) : [chosen]) {
    try {
      for await (const finding of examine(services, id, signal))
        findings.push({ ...finding, check: chosen ? finding.check : `${id}: ${finding.check}` });
    } catch (error) {
      signal.throwIfAborted();
      findings.push(failedFinding(chosen ? 'Device' : id, TapwardenError.from(error)));
    }
  }
  return findings;
}

async function* examine(services: Services, id: string, signal: AbortSignal): AsyncGenerator<Finding> {
  const device = await services.devices.open(id, signal);
  yield okFinding('Device', `${deviceLabel(device)} ${device.rental ? 'is saved' : 'answers'}.`);
  yield* device.findings?.(signal) ?? [];
  if ((await device.display?.isAwake(signal)) === false) {
    yield noteFinding('Screen', 'The screen is off, so it was not read.', 'A goal or an action wakes it.');
    return;
  }
  if (await device.display?.isLocked(signal))
    yield noteFinding('Lock', 'The screen is locked.', 'Unlock it manually, or with the unlock action.');

  const { screen } = await device.read(signal, { installs: false });
  if (isOnlyPixels(screen)) yield okFinding('Screen', `${screen.width}x${screen.height}, driven by pixels.`);
  else if (screen.unreadable) yield failedFinding('Screen', screen.unreadable);
  else if (screen.elements.some(isControl))
    yield okFinding('Screen', `${count(screen.elements.length, 'element')} in ${screen.app}.`);
  else
    yield noteFinding('Screen', `${screen.app} exposes no controls.`, 'Tap its texts, or tap by position.');

  for (const [purpose, { name, fallback, fix }] of namedBackends(
    await device.connect(signal, { installs: false }),
  )) {
    yield fallback ? noteFinding(purpose, `${name}. ${fallback}`, fix) : okFinding(purpose, `${name}.`);
  }
  try {
    await device.capture.assertAllowed?.(signal);
    await device.capture.screenshot(signal);
    yield okFinding('Screenshot', 'It works.');
  } catch (thrown) {
    const error = TapwardenError.from(thrown);
    yield {
      ...failedFinding('Screenshot', error),
      status: error.code === 'SCREEN_SECURE' ? 'note' : 'failed',
    };
  }
}
