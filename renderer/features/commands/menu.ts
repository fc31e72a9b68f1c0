import { flushSync } from 'react-dom';
import type { MenuCommand } from '#shared/menu-commands';
import type { Run } from '#shared/runs/fold';
import { call } from '../../api/client';
import { openDialog, openSettings, show, showShortcuts, useApp } from '../../stores/app-store';
import { chooseCasesToImport } from '../../stores/case-import';
import { showChecklist } from '../../stores/checklist-store';
import { useDevices } from '../../stores/device-store';
import { chooseDump } from '../../stores/dump-store';
import { GOAL_BOX, isAutomatedRun, stopRun, useLive } from '../../stores/live-store';
import { useTestRuns } from '../../stores/test-runs';
import { chooseRunsToImport, copyDiagnostics } from '../../stores/transfer-store';
import { report } from '../../ui/alert';
import { setTyping } from '../../ui/typing';

/** The chosen device's, else the only one that is running. */
export function currentRun(): Run | undefined {
  const going = Object.values(useLive.getState().runs).flatMap(({ run }) => (isAutomatedRun(run) ? run : []));
  const chosen = useDevices.getState().chosen?.id;
  return going.length === 1 ? going[0] : going.find(({ start }) => start.device.id === chosen);
}

function stop(): void {
  const run = currentRun();
  if (useTestRuns.getState().suite?.isRunning && run?.start.kind !== 'goal')
    call('flows.stop', null).catch(report);
  else if (run) stopRun(run);
}

export const menuActions: Record<MenuCommand, () => void> = {
  'new-goal': () => {
    flushSync(() => show('device'));
    document.getElementById(GOAL_BOX)?.focus();
  },
  'import-run': chooseRunsToImport,
  'import-cases': chooseCasesToImport,
  'open-dump': chooseDump,
  settings: openSettings,
  'show-device': () => show('device'),
  'show-runs': () => show('runs'),
  'show-tests': () => show('tests'),
  'show-suites': () => show('suites'),
  'show-explore': () => show('explore'),
  palette: () => openDialog('palette'),
  stop,
  'connect-wifi': () => openDialog('wifi'),
  'check-device': () => openDialog('doctor'),
  checklist: showChecklist,
  shortcuts: () => showShortcuts(true),
  'copy-diagnostics': () => void copyDiagnostics(),
};

const ABOVE_DIALOGS: MenuCommand[] = ['stop', 'shortcuts', 'copy-diagnostics'];

/** Runs a command from the menu or its shortcut. A dialog may contain unsaved work, so none is replaced. */
export function runMenuCommand(command: MenuCommand): void {
  setTyping(false);
  const { dialog, shortcutsShown } = useApp.getState();
  const open = [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')];
  if (!ABOVE_DIALOGS.includes(command)) {
    const passing = Number(dialog === 'palette') + Number(shortcutsShown);
    if (open.length > passing) return;
    for (const each of open) each.close();
    useApp.setState({ dialog: undefined, shortcutsShown: false });
    if (command === 'palette' && dialog === 'palette') return;
  }
  menuActions[command]();
}
