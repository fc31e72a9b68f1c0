import { createWriteStream, existsSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Entry, openPromise, type ZipFile as ZipReader } from 'yauzl';
import { ZipFile } from 'yazl';
import { explain, messageOf, newError, TapwardenError } from '#shared/errors';
import { foldSuite } from '#shared/suites/fold';
import type { SuiteLog } from '#shared/suites/suite';
import { packRun } from '../../runs/archive/pack';
import { importRun } from '../../runs/archive/unpack';
import { readShareable } from '../../runs/reports/shareable-run';
import { parseSuiteLog, textOfSuiteLog } from '../../runs/suites/suite-log';
import { withTempFile } from '../../system/files';
import { sha256 } from '../../system/hash';
import type { Services } from '../services';
import { shareable } from './shareable';

const LOG = 'suite.jsonl';
const MAX_LOG_BYTES = 200e6;
const MAX_RUN_BYTES = 2 * 1024 ** 3;

/** A zip with the suite run's log, and the zip of each of its runs. Returns what had to be left out. */
export function packSuite(
  services: Services,
  id: string,
  file: string,
  signal: AbortSignal,
): Promise<string[]> {
  return withTempFile('run', async (stem) => {
    const { header, tries } = await services.suites.log(id);
    const [zip, warnings] = [new ZipFile(), new Set<string>()];
    const packed: [name: string, file: string][] = [];
    for (const { id: run } of tries) {
      if (run === undefined) continue;
      try {
        const shown = await readShareable(services, run);
        await packRun(shown, `${stem}-${run}`, signal);
        packed.push([`runs/${run}.zip`, `${stem}-${run}`]);
        for (const warning of shown.warnings) warnings.add(warning);
      } catch (error) {
        if (TapwardenError.from(error).kind !== 'usage') throw error;
        warnings.add('Left out: runs that were deleted or are damaged.');
      }
    }
    const log = await shareable(
      services,
      { header: { ...header, options: portable(header.options) }, tries },
      header.planned,
    );
    zip.addBuffer(Buffer.from(textOfSuiteLog(log)), LOG);
    for (const [name, source] of packed) zip.addFile(source, name, { compress: false });
    zip.end();
    await pipeline(zip.outputStream, createWriteStream(file), { signal });
    return [...warnings];
  });
}

/** The paths and hosts of one computer mean nothing on another, and must not be taken from a zip. */
const portable = ({
  paths,
  shard,
  devices,
  eachDevice,
  conditions,
  repeat,
  retries,
  build,
}: SuiteLog['header']['options']): SuiteLog['header']['options'] => ({
  ...{ shard, devices, eachDevice, conditions, repeat, retries, build },
  paths: paths.map((each) => path.win32.basename(each)),
  ask: 'risky',
  allowedHosts: [],
});

async function inZip<Result>(
  file: string,
  work: (zip: ZipReader, entries: Entry[]) => Promise<Result>,
): Promise<Result> {
  try {
    const zip = await openPromise(file, { autoClose: false });
    const entries: Entry[] = [];
    try {
      for await (const entry of zip.eachEntry()) entries.push(entry);
      return await work(zip, entries);
    } finally {
      zip.close();
    }
  } catch (error) {
    if (error instanceof TapwardenError) throw error;
    throw newError.INVALID_SUITE(
      `${file} cannot be read (${messageOf(error)}).`,
      'Make it with "tapwarden suites export ID --format zip".',
    );
  }
}

const readZip = (file: string): Promise<SuiteLog> =>
  inZip(file, async (zip, entries) => {
    const entry = entries.find(({ fileName }) => fileName === LOG);
    if (!entry || entry.uncompressedSize > MAX_LOG_BYTES)
      throw new Error(entry ? 'its log is larger than 200 MB' : `it has no ${LOG}`);
    return parseSuiteLog(await text(await zip.openReadStreamPromise(entry)), path.basename(file));
  });

/** Returns what could not be imported. A result stands without its run. */
const importRuns = (services: Services, file: string, signal: AbortSignal): Promise<string[]> =>
  inZip(file, async (zip, entries) => {
    const warnings: string[] = [];
    for (const entry of entries.filter(({ fileName }) => /^runs\/[\w-]+\.zip$/.test(fileName))) {
      if (entry.uncompressedSize > MAX_RUN_BYTES) throw new Error(`${entry.fileName} is larger than 2 GB`);
      await withTempFile(path.basename(entry.fileName), async (own) => {
        await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(own), { signal });
        await importRun(services, own, signal).catch((error: unknown) =>
          warnings.push(explain(TapwardenError.from(error))),
        );
      });
    }
    return warnings;
  });

/** A missing shard would otherwise look like tests that have passed. */
function mergedLog(shards: SuiteLog[]): SuiteLog {
  const sorted = [...shards].sort(
    (a, b) => (a.header.options.shard?.[0] ?? 1) - (b.header.options.shard?.[0] ?? 1),
  );
  const headers = sorted.map(({ header }) => header);
  const names = headers.map(({ options }) => options.shard?.join('/') ?? '1/1');
  const total = headers[0]?.options.shard?.[1] ?? 1;
  const [first] = headers;
  if (!first || names.length !== total || names.some((name, at) => name !== `${at + 1}/${total}`))
    throw newError.USAGE(`The shards are ${names.join(', ')}.`, `Give each of the ${total} shards once.`);
  if (headers.some(({ plan }) => plan !== first.plan))
    throw newError.USAGE(
      'The shards were started with different tests or options.',
      'Run them from the same commit, with the same command.',
    );
  const builds = sorted.map((log) => foldSuite(log).build);
  const differs = (
    key: 'sha256' | 'version' | 'build',
    among = builds.filter((each) => each.app === builds[0]?.app && each[key]),
  ): boolean => new Set(among.map((each) => each[key])).size > 1;
  if (
    differs('sha256', builds) ||
    differs('version') ||
    differs('build') ||
    headers.some(({ options }) => options.build !== first.options.build)
  )
    throw newError.USAGE(
      `The shards tested different builds: ${[...new Set(builds.map(({ name }) => name))].join(', ')}.`,
      'Merge the shards of one build.',
    );
  const mergedFrom = headers.flatMap(({ id, mergedFrom: earlier = [] }) => [id, ...earlier]);
  const offsetOf = (at: number): number =>
    headers.slice(0, at).reduce((sum, { planned }) => sum + planned.length, 0);
  return {
    header: {
      ...first,
      // Merging the same shards again gives the same suite run.
      id: `${first.id.slice(0, 15)}-${sha256(mergedFrom.join()).slice(0, 6)}`,
      options: {
        ...portable(first.options),
        shard: undefined,
        devices: [...new Set(headers.flatMap(({ options }) => options.devices))],
      },
      planned: headers.flatMap(({ planned }) => planned),
      skipped: headers.flatMap(({ skipped }) => skipped),
      mergedFrom,
    },
    tries: sorted.flatMap(({ header, tries }, at) =>
      tries
        .filter(({ slot }) => slot in header.planned)
        .map((each) => ({ ...each, repair: undefined, slot: each.slot + offsetOf(at) })),
    ),
  };
}

/** Each source is a zip, or the id of a suite run on this computer. */
export async function mergeShards(
  services: Services,
  sources: string[],
  signal: AbortSignal,
): Promise<{ id: string; warnings: string[] }> {
  const isFile = (source: string): boolean => /\.zip$/i.test(source) || existsSync(source);
  const merged = mergedLog(
    await Promise.all(
      sources.map((source) => (isFile(source) ? readZip(source) : services.suites.log(source))),
    ),
  );
  const warnings: string[] = [];
  for (const file of sources.filter(isFile)) warnings.push(...(await importRuns(services, file, signal)));
  await services.suites.save(merged);
  return { id: merged.header.id, warnings };
}
