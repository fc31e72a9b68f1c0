import { report } from '../ui/alert';
import { show } from './app-store';
import { changeSettings, useSetup } from './setup-store';

export const useChecklistShown = (): boolean =>
  useSetup(({ setup }) => setup !== undefined && !setup.settings.checklistHidden);

export const hideChecklist = (): void => void changeSettings({ checklistHidden: true }).catch(report);

export function showChecklist(): void {
  show('device');
  changeSettings({ checklistHidden: undefined }).catch(report);
}

export const noteFirstGoal = (): void => void changeSettings({ firstGoalDone: true }).catch(report);
