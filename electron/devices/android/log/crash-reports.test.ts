import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { anr, fatalSignal, javaCrash, tombstone } from '../../../../testing/crash-logs';
import { corpus, lacks } from '../../../../testing/requirements';
import { CrashReports, MAX_REPORT_LENGTH } from './crash-reports';
import { EchoFilter, parseLine } from './lines';

const APP = 'com.example.shop';
const linesOf = ([level, tag, texts, pid]) =>
  texts.map((text) =>
    parseLine(`02-09 09:28:48.486 ${String(pid).padStart(5)} ${pid} ${level} ${tag.padEnd(8)}: ${text}`),
  );

function crashesIn(lines, isWatched = (app) => app === APP) {
  const reports = new CrashReports(isWatched);
  for (const line of lines) reports.add(line, line.pid === 7 ? APP : undefined);
  return reports.take();
}

it.each([
  [[javaCrash(`${APP}:sync`, 7)], 'java', 'java.lang.IllegalStateException: boom'],
  [
    [fatalSignal(APP, 7), tombstone(APP, 7)],
    'native',
    'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0',
  ],
  [[fatalSignal(APP, 7)], 'native', 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0'],
  [[anr(APP, 7)], 'anr', 'Input dispatching timed out'],
])('finds report %# whole, whatever other processes write in between', (reports, kind, headline) => {
  const others = [javaCrash(`${APP}.other`, 8), tombstone('/system/bin/netd', 9), anr('com.other', 10, 561)];
  const noise = fc.oneof(
    fc.constantFrom(...others.flatMap(linesOf)),
    fc.string({ unit: 'binary' }).map((text) => linesOf(['E', 'AndroidRuntime', [text], 11])[0]),
  );
  const own = reports.flatMap(linesOf);
  const gaps = fc.array(fc.array(noise, { maxLength: 6 }), { minLength: own.length, maxLength: own.length });
  fc.assert(
    fc.property(gaps, (between) => {
      expect(crashesIn(own.flatMap((line, at) => [line, ...between[at]]))).toEqual([
        { kind, app: APP, pid: 7, headline, stack: reports.at(-1)[2].join('\n') },
      ]);
    }),
    { seed: 6, numRuns: 60 },
  );
});

it('takes no text for a crash that only looks like one', () => {
  const [, , quoted] = javaCrash(APP, 7);
  const lookalikes = [
    ['E', 'CrashReporter', quoted, 7],
    ['I', 'AndroidRuntime', quoted, 7],
    ['E', 'AndroidRuntime', quoted, 12],
    ['E', 'AndroidRuntime', quoted.map((line) => `last time: ${line}`), 7],
    anr(APP, 7, 7),
    tombstone(APP, 7, 'signal 35 (<debuggerd signal>), code -1 (SI_QUEUE), fault addr --------'),
  ];
  for (const report of lookalikes) expect(crashesIn(linesOf(report))).toEqual([]);
});

it('does not hold an earlier crash against an app that is watched only later', () => {
  let isWatched = false;
  const reports = new CrashReports(() => isWatched);
  for (const line of linesOf(javaCrash(APP, 7))) reports.add(line);
  isWatched = true;
  expect(reports.take()).toEqual([]);
});

it('bounds a report, and finds it after a flood of others', () => {
  const flood = Array.from({ length: 500 }, (_, at) => linesOf(javaCrash('com.other', 100 + at))).flat();
  const [{ stack }] = crashesIn([
    ...flood,
    ...linesOf(javaCrash(APP, 7, Array(30_000).fill('a.B.c(B.kt:1)'))),
    ...flood,
  ]);
  expect(stack.length).toBeLessThan(MAX_REPORT_LENGTH + 100);
  expect(stack).toMatch(/^FATAL EXCEPTION[^]*is not saved\.\]$/);
});

it('keeps our own typing out of the log, over several lines too', () => {
  const filter = new EchoFilter();
  const lines = [
    ['D', 'DroidrunKeyboardIME', ['Text input successful: one', 'two (clear=false)'], 3],
    ['I', 'adbd', ["adbd service requested 'shell,v2,raw:input text o%sne'"], 4],
    ['I', 'Shop', ['a: b'], 7],
  ].flatMap(linesOf);
  expect(lines.map((line) => filter.apply(line).text)).toEqual([
    'Text input successful: [not kept]',
    '[not kept]',
    '[not kept]',
    'a: b',
  ]);
});

it.skipIf(lacks('a log from a real device', '../shared'))(
  "a published log of uiautomator's crashes holds none of an app",
  () => {
    const lines = readFileSync(path.join(corpus, 'dumpsys', 'logcat-fatal-uiautomation.txt'), 'utf8')
      .replace(/^(\S+ \S+) (\w)\/(.*?)\( *(\d+)\):/gm, '$1 $4 $4 $2 $3:')
      .split('\n')
      .flatMap((line) => parseLine(line) ?? []);
    expect(lines.filter(({ text }) => text.startsWith('FATAL EXCEPTION')).length).toBeGreaterThan(0);
    expect(crashesIn(lines, () => true)).toEqual([]);
  },
);
