import { stepsOf } from '#shared/runs/fold';
import { report } from '../ui/alert';
import { show } from './app-store';
import { useDevices } from './device-store';
import { isAutomatedRun, progressOf, useLive } from './live-store';
import { changeSettings, useSetup } from './setup-store';

export const useChecklistShown = (): boolean =>
  useSetup(({ setup }) => setup !== undefined && !setup.settings.checklistHidden);

export const hideChecklist = (): void => void changeSettings({ checklistHidden: true }).catch(report);

export function showChecklist(): void {
  const live = useLive.getState().runs[useDevices.getState().chosen?.id ?? ''];
  if (!isAutomatedRun(live?.run)) useLive.setState({ dismissed: live && progressOf(live.run) });
  show('device');
  changeSettings({ checklistHidden: undefined }).catch(report);
}

/** Remembers that a goal has acted on a device. */
export function watchForFirstGoal(): void {
  const stop = useLive.subscribe(({ runs }) => {
    const hasActed = Object.values(runs).some(
      ({ run }) => run.start.kind === 'goal' && stepsOf(run).some(({ startedAt }) => startedAt !== undefined),
    );
    if (!hasActed) return;
    stop();
    if (!useSetup.getState().setup?.settings.firstGoalDone)
      changeSettings({ firstGoalDone: true }).catch(report);
  });
}
