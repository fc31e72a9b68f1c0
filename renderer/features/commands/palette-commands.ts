import { commandActionsFor, descriptionFor } from '#shared/actions/support';
import { type MenuCommand, menuCommands } from '#shared/menu-commands';
import { runStatusOf, statusNames } from '#shared/runs/filter';
import type { Run, Step } from '#shared/runs/fold';
import { titleOf } from '#shared/runs/summary';
import type { Settings } from '#shared/settings';
import { call } from '../../api/client';
import { actionTitle } from '../../components/actions/action-title';
import { openDialog, show, showMessage } from '../../stores/app-store';
import { showDevice, useDevices, viewStateOf } from '../../stores/device-store';
import { isEditing } from '../../stores/edit-store';
import { reviewRun, useLibrary } from '../../stores/library-store';
import { isDriving, READING_MS, sendCommand, useLive, waitingStep } from '../../stores/live-store';
import { act } from '../../stores/manual-input';
import { startRecording } from '../../stores/recording-store';
import { changeSettings } from '../../stores/setup-store';
import { openTest, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { formatDate } from '../../ui/dates';
import { commandNames, shortcutOf } from '../../ui/key-names';
import { sectionNames, themeNames } from '../../ui/setting-names';
import { currentRun, menuActions } from './menu';

export interface PaletteCommand {
  /** Unique in its group. Without one, the title is. */
  id?: string;
  title: string;
  /** Shown beside the title, and searched too. */
  detail?: string;
  shortcut?: string;
  take: () => void;
}

const ofMenu = (command: MenuCommand): PaletteCommand => ({
  title: (command.startsWith('show-') ? 'Go to ' : '') + menuCommands[command].title,
  shortcut: shortcutOf(command),
  take: menuActions[command],
});

/** A risk and an edit are read on the card, and so is a proposal that has only just come. */
function decision(run: Run, { number: step, proposal: { risk, words, at } }: Step): PaletteCommand {
  const id = `approve ${step}`;
  const showCard = (): void => showDevice(run.start.device.id);
  if (isEditing(run)) return { id, title: 'Review the changed action', take: showCard };
  if (risk) return { id, title: 'Review the risky action', detail: words, take: showCard };
  const take = (): void => {
    if (Date.now() - new Date(at).getTime() >= READING_MS)
      return void call('runs.decide', { run: run.start.id, step, approved: true }).catch(report);
    showCard();
    showMessage('This proposal has only just appeared, so it was not approved. Read it, then approve it.');
  };
  return { id, title: 'Approve', detail: words, shortcut: 'a', take };
}

function runControl(): PaletteCommand[] {
  const run = currentRun();
  if (!run) return [];
  const step = waitingStep(run);
  const offers: (PaletteCommand | false | undefined)[] = [
    run.hold
      ? { title: 'Resume', shortcut: 'p', take: () => sendCommand(run, { do: 'resume' }) }
      : { title: 'Pause', shortcut: 'p', take: () => sendCommand(run, { do: 'pause' }) },
    run.hold && { title: 'Take one step', shortcut: 'o', take: () => sendCommand(run, { do: 'step' }) },
    step && decision(run, step),
    isDriving(run) && {
      title: 'Take over',
      shortcut: 't',
      take: () => {
        showDevice(run.start.device.id);
        sendCommand(run, { do: 'take_over' });
      },
    },
    ofMenu('stop'),
  ];
  return offers.flatMap((offer) => offer || []);
}

const ONE_PRESS = ['back', 'home', 'recents'] as const;

function actManually(): PaletteCommand[] {
  const { chosen } = useDevices.getState();
  if (!chosen || chosen.problem || isDriving(useLive.getState().runs[chosen.id]?.run)) return [];
  return commandActionsFor(chosen.capabilities).map((name) => {
    const action = ONE_PRESS.find((each) => each === name);
    return {
      title: actionTitle(name) + (action ? '' : '…'),
      detail: descriptionFor(name, chosen.capabilities),
      take: () => {
        const { frame, acting } = viewStateOf(chosen.id);
        show('device');
        if (action && frame && !acting) act(frame, { action });
        else openDialog('actions', name);
      },
    };
  });
}

function recording(): PaletteCommand[] {
  const { chosen } = useDevices.getState();
  if (!chosen || chosen.problem || currentRun()?.start.device.id === chosen.id) return [];
  const take = (): void => {
    show('device');
    startRecording(chosen.id).catch(report);
  };
  return [{ title: 'Record a test', take }];
}

/** All that the palette can do at this moment, by group. */
export function offers(): Record<string, PaletteCommand[]> {
  const { runs = [] } = useLibrary.getState();
  return {
    'The running goal': runControl(),
    Commands: [
      ...commandNames.filter((command) => command !== 'palette' && command !== 'stop').map(ofMenu),
      ...recording(),
    ],
    Devices: useDevices.getState().list.devices.map(({ id, name, problem }) => ({
      id,
      title: name,
      detail: problem?.message ?? id,
      take: () => showDevice(id),
    })),
    'Recent runs': runs.map((run) => ({
      id: run.id,
      title: titleOf(run),
      detail: [statusNames[runStatusOf(run)], formatDate(run.startedAt), ...run.tags].join(' · '),
      take: () => reviewRun(run.id),
    })),
    Tests: (useTests.getState().listing?.entries ?? [])
      .filter(({ kind }) => kind !== 'folder')
      .map(({ path, name, shown }) => ({
        id: path,
        title: name,
        detail: shown,
        take: () => {
          void openTest(path);
          show('tests');
        },
      })),
    'On the device': actManually(),
    Settings: [
      ...Object.entries(themeNames).map(([theme, name]) => ({
        title: `Theme: ${name}`,
        take: () => void changeSettings({ theme: theme as Settings['theme'] }).catch(report),
      })),
      ...sectionNames.map((name) => ({
        title: `${name} settings…`,
        take: () => openDialog('settings', name),
      })),
    ],
  };
}
