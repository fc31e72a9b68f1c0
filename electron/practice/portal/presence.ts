import type { PhoneState } from '../state';

export const PORTAL = 'com.mobilerun.portal';

/** The Portal is installed, and starts switched off, as it is after a real installation. */
export function isRunning({ settings, installed }: PhoneState): boolean {
  if (!(PORTAL in installed)) return false;
  const services = settings['secure/enabled_accessibility_services']?.split(':') ?? [];
  return services.some(
    (service) => service.replace(`/${PORTAL}.`, '/.') === `${PORTAL}/.service.MobilerunAccessibilityService`,
  );
}

export const isListening = (state: PhoneState): boolean =>
  isRunning(state) && state.settings['portal/server'] === '1';

export const showsOverlay = (state: PhoneState): boolean =>
  isRunning(state) && state.settings['portal/overlay'] !== '0';
