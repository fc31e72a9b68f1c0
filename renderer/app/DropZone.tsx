import { PackagePlus } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import { TransferNotice } from '../features/runs/exports/TransferNotice';
import { show } from '../stores/app-store';
import { CASE_FILE, queueCaseFiles } from '../stores/case-import';
import { useDevices } from '../stores/device-store';
import { openDump } from '../stores/dump-store';
import { installDropped } from '../stores/manual-input';
import { importRuns } from '../stores/transfer-store';
import { report } from '../ui/alert';
import { Empty } from '../ui/messages';

async function take(files: File[], device: string | undefined): Promise<void> {
  const zips = files.filter(({ name }) => /\.zip$/i.test(name));
  if (zips.length > 0) return importRuns(zips);
  const cases = files.filter(({ name }) => CASE_FILE.test(name));
  if (cases.length > 0) return queueCaseFiles(cases);
  const builds = files.filter(({ name }) => /\.(apk|ipa)$/i.test(name));
  if (builds.length === 0 || device === undefined) return openDump(files);
  show('device');
  for (const build of builds) await installDropped(device, build);
}

/** The whole window takes a build to install, test cases or a run's zip to import, or a dump to inspect. */
export function DropZone({ children }: { children: ReactNode }): JSX.Element {
  const device = useDevices((state) => state.chosen);
  const [hovered, setHovered] = useState(false);
  return (
    <div
      className="app"
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        setHovered(true);
      }}
      onDrop={(event) => {
        const files = [...event.dataTransfer.files];
        setHovered(false);
        if (files.length === 0) return;
        event.preventDefault();
        take(files, device?.id).catch(report);
      }}
    >
      {children}
      <TransferNotice />
      {hovered && (
        <div className="drop-hint" onDragLeave={() => setHovered(false)}>
          <Empty
            icon={PackagePlus}
            title={`Drop an APK or an IPA to install it on ${device?.name ?? 'the device'}`}
          >
            <span>
              You can also drop test cases (CSV, XLSX or Gherkin) or a run’s zip to import them, or a saved
              dump with its screenshot to inspect it.
            </span>
          </Empty>
        </div>
      )}
    </div>
  );
}
