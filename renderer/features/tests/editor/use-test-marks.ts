import { useEffect, useMemo, useState } from 'react';
import { type LineStatus, lineStatuses } from '#shared/flows/line-statuses';
import type { FlowDiagnostic } from '#shared/flows/reports';
import type { FolderEntry } from '#shared/methods/flows';
import { call } from '../../../api/client';
import type { LiveRun } from '../../../stores/live-store';
import { useTests } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { useLoaded } from '../../../ui/loaded';

const CHECK_AFTER_MS = 250;
const NO_FAULTS: FlowDiagnostic[] = [];

/** The errors and warnings of a text. Those of an earlier text would point at the wrong lines. */
export function useDiagnostics(file: string, text: string): FlowDiagnostic[] {
  const [checked, setChecked] = useState<{ lines: number; faults: FlowDiagnostic[] }>();
  // A sub-flow may have been made, changed or deleted.
  const listing = useTests((state) => state.listing);
  const lines = text.split('\n').length;
  useEffect(() => {
    let wanted = true;
    const check = (): unknown =>
      call('tests.check', { file, text }).then((faults) => wanted && setChecked({ lines, faults }), report);
    const timer = setTimeout(check, CHECK_AFTER_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [file, text, lines, listing]);
  return checked?.lines === lines ? checked.faults : NO_FAULTS;
}

/** What the device's latest run says about each line, or else the test's last run. */
export function useLineStatuses(
  { path, last }: FolderEntry,
  text: string,
  live: LiveRun | undefined,
): Map<number, LineStatus> {
  const stored = last?.result.id;
  const isLive =
    live?.events.some((event) => event.type === 'command_started' && event.file === path) === true;
  const { value: log, current } = useLoaded(isLive ? undefined : stored, () =>
    call('runs.read', { run: stored ?? '' }),
  );
  const events = isLive ? live.events : current ? log?.events : undefined;
  // A changed sub-flow makes the line that includes it doubtful too.
  const isOutdated = last?.isOutdated === true && (!isLive || live.run.start.id === stored);
  return useMemo(
    () => lineStatuses(isOutdated ? [] : (events ?? []), path, text),
    [events, isOutdated, path, text],
  );
}
