import { explain, TapwardenError } from '#shared/errors';
import { titleOfResult } from '#shared/flows/results';
import { buildOf, foldSuite, resultOf } from '#shared/suites/fold';
import type { Suite, SuiteLog, SuiteResult, Try } from '#shared/suites/suite';
import type { Flow } from '../../flows/parse/flow';
import { rewriteTexts } from '../../masking/texts';
import type { SuiteWriter } from '../../runs/suites/suite-store';
import type { Services } from '../../services/services';
import type { RunManager } from '../run-manager';
import { installBuild } from './install';
import type { BuildFiles } from './read-build';
import type { SuiteRequest } from './request';
import { runTurns } from './scheduler';
import { slotKey, type Task, type Turn } from './tasks';

export interface SuiteListener {
  onResult: (result: SuiteResult) => void;
  onNote: (text: string) => void;
}

export const masked = (tried: Try, { secrets }: Services): Try =>
  rewriteTexts(tried, secrets.mask, ['id', 'device', 'file', 'app', 'version', 'build']);

interface Execution extends Pick<SuiteRequest, 'options' | 'variables' | 'part' | 'series'> {
  log: SuiteLog;
  writer?: SuiteWriter;
  turns: Turn[];
  blocked: Map<Flow, TapwardenError>;
  build?: BuildFiles;
  signal: AbortSignal;
}

/** Installs the build, runs the turns, and stores each try. */
export async function execute(
  runs: RunManager,
  execution: Execution,
  { onResult, onNote }: SuiteListener,
): Promise<Suite> {
  const { log, writer, turns, blocked, build, signal, options, variables, part, series } = execution;
  const { header } = log;
  const { devices, ask, allowedHosts, timeoutMs, output, recording, video } = options;
  const retired = new Map<string, TapwardenError>();
  const onRetired = (device: string, error: TapwardenError): void => {
    retired.set(device, error);
    if (devices.length > 1 && !signal.aborted)
      onNote(`${device} takes no more flows. ${error.code}: ${explain(error)}`);
  };
  const { name } = buildOf(header, []);
  if (build && turns.length > 0) {
    onNote(`Installing ${name} on ${devices.join(', ')}.`);
    await Promise.all(
      devices.map((device) =>
        installBuild(runs, device, build, signal).catch((error: unknown) =>
          onRetired(device, TapwardenError.from(error)),
        ),
      ),
    );
  }
  const slots = new Map(header.planned.map((planned, slot) => [slotKey(planned), slot]));
  const bySlot = header.planned.map((): Try[] => []);
  for (const each of log.tries) bySlot[each.slot]?.push(each);
  await runTurns(runs, {
    turns,
    blocked,
    devices,
    retired,
    retries: options.retries ?? 0,
    shard: (options.shard?.[0] ?? 1) - 1,
    signal,
    settings: {
      ...{ ask, allowedHosts, timeoutMs, output, recording, video, variables, series },
      suite: writer && header.id,
      build: (options.build ?? build) && name,
      installedApp: build?.installed.app,
      continues: part && part.kind !== 'to',
      keepsSettings: part && part.kind !== 'from',
    },
    onRetired,
    onTry: async ({ planned }: Task, tried, isLast) => {
      const added = masked({ ...tried, slot: slots.get(slotKey(planned)) ?? -1 }, runs.services);
      const own = bySlot[added.slot] ?? [];
      own.push(added);
      log.tries.push(added);
      await writer
        ?.append(added)
        .catch((error: unknown) => onNote(`A result was not stored. ${explain(TapwardenError.from(error))}`));
      if (isLast) onResult(resultOf(planned, own));
      else onNote(`${titleOfResult(planned)}: ${tried.outcome}. It is retried.`);
    },
  });
  return foldSuite(log);
}
