import type { Run } from '#shared/runs/fold';
import { WAITING_TITLE } from '#shared/window-title';
import { showDevice } from './device-store';
import { isWaiting, useLive, waitingStep } from './live-store';

/** By run: what it waits for, and the notification that says so. */
const shown = new Map<string, { reason: string; notification: Notification }>();

/** A browser wants this asked for from a click. */
export function askToNotify(): void {
  if ('Notification' in window && Notification.permission === 'default')
    void Notification.requestPermission();
}

function notify(run: Run, reason: string): void {
  const { id, device } = run.start;
  const notification = new Notification(`Tapwarden needs you on ${device.name}`, { body: reason, tag: id });
  notification.addEventListener('click', () => {
    showDevice(device.id);
    window.focus();
  });
  shown.set(id, { reason, notification });
}

/** Shows a desktop notification for each run that waits while the window has no focus, and removes it afterwards. */
export function watchForAttention(): void {
  useLive.subscribe(({ runs }) => {
    const waiting = Object.values(runs).flatMap(({ run }) => (isWaiting(run) ? [run] : []));
    document.title = waiting.length > 0 ? WAITING_TITLE : 'Tapwarden';
    for (const [id, { notification }] of shown) {
      if (waiting.some(({ start }) => start.id === id)) continue;
      notification.close();
      shown.delete(id);
    }
    if (document.hasFocus() || !('Notification' in window)) return;
    for (const run of waiting) {
      const reason = waitingStep(run)?.proposal.words ?? run.hold?.text ?? run.manual?.action ?? '';
      if (shown.get(run.start.id)?.reason !== reason) notify(run, reason);
    }
  });
}
