import { TapwardenError } from '../../../../shared/errors';
import type { Shell } from '../shell';
import { PORTAL_PACKAGES } from './portal';

const SERVICES = 'enabled_accessibility_services';

/** The Portal's keyboard as Android names it, if the phone has that Portal. */
export function portalKeyboard(app: string, keyboards: string[]): string | undefined {
  return keyboards.find((keyboard) => keyboard.startsWith(`${app}/`));
}

/** Switches the Portal's accessibility service on, and leaves every other service as it is. */
export async function enablePortal(
  shell: Shell,
  app: string,
  keyboards: string[],
  signal: AbortSignal,
): Promise<void> {
  // Its classes moved into sub-packages in 0.4.4, and the keyboard's name shows which layout this is.
  const folder = portalKeyboard(app, keyboards)?.includes('.input.') === false ? '' : '.service';
  const service = `${app}/${app}${folder}.${app === PORTAL_PACKAGES[0] ? 'Mobilerun' : 'Droidrun'}AccessibilityService`;
  const current = await shell.setting(SERVICES, signal);
  const others = (current?.split(':') ?? []).filter((entry) => entry !== '' && !entry.startsWith(`${app}/`));
  // Off and on again revives a service that is listed but dead.
  if (current?.includes(`${app}/`)) await shell.putSetting(SERVICES, others.join(':'), signal);
  await shell.putSetting(SERVICES, [...others, service].join(':'), signal);
  await shell.putSetting('accessibility_enabled', '1', signal);
  if ((await shell.setting(SERVICES, signal))?.includes(service)) return;
  throw new TapwardenError(
    'PORTAL_FAILED',
    'The phone did not let adb switch the Portal on.',
    'Switch it on by hand, under Settings → Accessibility.',
  );
}
