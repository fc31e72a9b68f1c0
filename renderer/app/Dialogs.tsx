import type { JSX } from 'react';
import { ActionDialog } from '../actions/ActionDialog';
import { Palette } from '../commands/Palette';
import { ShortcutSheet } from '../commands/ShortcutSheet';
import { DoctorDialog } from '../connection/DoctorDialog';
import { OtherDevicesDialog } from '../connection/OtherDevicesDialog';
import { WifiDialog } from '../connection/WifiDialog';
import { useDevices } from '../devices/device-store';
import { SettingsDialog } from '../settings/SettingsDialog';
import { SaveTestDialog } from '../tests/SaveTestDialog';
import { saveAsTest, useTests } from '../tests/tests-store';
import { FailedModal } from '../ui/Modal';
import { closeDialog, showShortcuts, useApp } from './app-store';
import { Boundary } from './Boundary';

export function Dialogs(): JSX.Element {
  const { dialog, dialogAt, shortcutsShown } = useApp();
  const device = useDevices((state) => state.chosen);
  const saving = useTests((state) => state.saving);
  return (
    <Boundary
      fallback={(problem, retry) => (
        <FailedModal
          title="This dialog could not be shown"
          problem={problem}
          onClose={() => {
            closeDialog();
            showShortcuts(false);
            saveAsTest(undefined);
            retry();
          }}
        />
      )}
    >
      {dialog === 'actions' && device && <ActionDialog device={device} first={dialogAt} />}
      {dialog === 'settings' && <SettingsDialog section={dialogAt} />}
      {dialog === 'wifi' && <WifiDialog />}
      {dialog === 'others' && <OtherDevicesDialog />}
      {dialog === 'doctor' && device && <DoctorDialog device={device} />}
      {dialog === 'palette' && <Palette />}
      {saving !== undefined && <SaveTestDialog id={saving} />}
      {shortcutsShown && <ShortcutSheet />}
    </Boundary>
  );
}
