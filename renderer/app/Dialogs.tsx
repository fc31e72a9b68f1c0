import type { JSX } from 'react';
import { ActionDialog } from '../features/actions/ActionDialog';
import { Palette } from '../features/commands/Palette';
import { ShortcutSheet } from '../features/commands/ShortcutSheet';
import { DoctorDialog } from '../features/devices/DoctorDialog';
import { OtherDevicesDialog } from '../features/devices/OtherDevicesDialog';
import { WifiDialog } from '../features/devices/WifiDialog';
import { SettingsDialog } from '../features/settings/SettingsDialog';
import { ImportCasesDialog } from '../features/tests/dialogs/ImportCasesDialog';
import { SaveTestDialog } from '../features/tests/dialogs/SaveTestDialog';
import { closeDialog, showShortcuts, useApp } from '../stores/app-store';
import { dropCaseFile, useCaseImport } from '../stores/case-import';
import { useDevices } from '../stores/device-store';
import { saveAsTest, useSaving } from '../stores/recording-store';
import { FailedModal } from '../ui/Modal';
import { Boundary } from './Boundary';

export function Dialogs(): JSX.Element {
  const { dialog, dialogAt, shortcutsShown } = useApp();
  const device = useDevices((state) => state.chosen);
  const saving = useSaving((state) => state.saving);
  const caseFile = useCaseImport(({ files }) => files[0]);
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
            if (caseFile) dropCaseFile(caseFile);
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
      {saving && <SaveTestDialog {...saving} />}
      {caseFile && <ImportCasesDialog key={`${caseFile.name} ${caseFile.lastModified}`} file={caseFile} />}
      {shortcutsShown && <ShortcutSheet />}
    </Boundary>
  );
}
