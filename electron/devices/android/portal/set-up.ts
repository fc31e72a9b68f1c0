import { newError } from '#shared/errors';
import type { Shell } from '../adb/shell';
import { PORTAL_PACKAGES } from './portal';

const SERVICES = 'enabled_accessibility_services';

export const SET_UP_PORTAL = 'Set up the Portal, in the window or with "tapwarden portal-setup".';

export const enabledServices = async (shell: Shell, signal: AbortSignal): Promise<string[]> =>
  (await shell.setting(SERVICES, signal))?.split(':').filter(Boolean) ?? [];

/** Switches the Portal's accessibility service off. Returns the services that stay on. */
export async function disablePortal(shell: Shell, app: string, signal: AbortSignal): Promise<string[]> {
  const current = await enabledServices(shell, signal);
  const others = current.filter((entry) => !entry.startsWith(`${app}/`));
  if (others.length < current.length) await shell.putSetting(SERVICES, others.join(':'), signal);
  return others;
}

/** The Portal's keyboard as Android names it, if the phone has that Portal. */
export function portalKeyboard(app: string, keyboards: string[]): string | undefined {
  return keyboards.find((keyboard) => keyboard.startsWith(`${app}/`));
}

/** Switches the Portal's accessibility service on, and leaves every other service as it is. */
export async function enablePortal(shell: Shell, app: string, signal: AbortSignal): Promise<void> {
  const service = `${app}/${app}.service.${app === PORTAL_PACKAGES[0] ? 'Mobilerun' : 'Droidrun'}AccessibilityService`;
  // Off and on again revives a service that is listed but dead.
  const others = await disablePortal(shell, app, signal);
  await shell.putSetting(SERVICES, [...others, service].join(':'), signal);
  await shell.putSetting('accessibility_enabled', '1', signal);
  if ((await shell.setting(SERVICES, signal))?.includes(service)) return;
  throw newError.PORTAL_FAILED(
    'The phone did not let adb switch the Portal on.',
    'Turn it on manually, under Settings → Accessibility.',
  );
}
