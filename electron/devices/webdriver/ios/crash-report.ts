import { z } from 'zod';
import type { Crash } from '#shared/runs/evidence';
import { shorten } from '#shared/text';

const MAX_STACK_LENGTH = 64 * 1024;

const frameSchema = z.object({
  imageIndex: z.number(),
  imageOffset: z.number(),
  symbol: z.string().optional(),
  sourceFile: z.string().optional(),
  sourceLine: z.number().optional(),
});
const headerSchema = z.object({ bundleID: z.string().optional(), bug_type: z.string().optional() });
const bodySchema = z.object({
  bundleInfo: z.object({ CFBundleIdentifier: z.string().optional() }).optional(),
  exception: z.object({ type: z.string(), signal: z.string().optional() }),
  /** The application's own last words, by library. */
  asi: z.record(z.string(), z.array(z.string())).optional(),
  isNonFatal: z.boolean().optional(),
  faultingThread: z.number().default(0),
  threads: z.array(z.object({ frames: z.array(frameSchema).default([]) })).default([]),
  lastExceptionBacktrace: z.array(frameSchema).optional(),
  usedImages: z.array(z.object({ name: z.string().optional() })).default([]),
});

/** Every abort and every exception begins in these, so they do not tell one crash from another. */
const RAISING =
  /^(libsystem_\w+|libc\+\+abi|libobjc\.A|libswiftCore)\.dylib |^CoreFoundation __exceptionPreprocess/;

function stackOf(frames: string[], report: string): string {
  const first = Math.max(
    0,
    frames.findIndex((frame) => !RAISING.test(frame)),
  );
  return shorten(
    [...frames.slice(first).map((frame) => `\tat ${frame}`), '', report].join('\n'),
    MAX_STACK_LENGTH,
  );
}

function parsed<Value>(schema: z.ZodType<Value>, json: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** Since iOS 15: a line of JSON, and then the report as JSON. */
function fromJson(report: string): Crash | undefined {
  const end = report.indexOf('\n');
  const [header, body] = [parsed(headerSchema, report.slice(0, end)), parsed(bodySchema, report.slice(end))];
  const app = header?.bundleID ?? body?.bundleInfo?.CFBundleIdentifier;
  if (!body || body.isNonFatal || app === undefined) return undefined;
  const { exception, asi = {}, threads, faultingThread, lastExceptionBacktrace, usedImages } = body;
  const frames = (lastExceptionBacktrace ?? threads[faultingThread]?.frames ?? []).map(
    ({ imageIndex, imageOffset, symbol = `+${imageOffset}`, sourceFile, sourceLine = 0 }) =>
      `${usedImages[imageIndex]?.name ?? 'unknown'} ${symbol}${sourceFile ? ` (${sourceFile}:${sourceLine})` : ''}`,
  );
  const words = Object.values(asi)
    .flat()
    .find((line) => line !== 'abort() called');
  const kind = exception.signal ? `${exception.type} (${exception.signal})` : exception.type;
  return {
    kind: 'native',
    app,
    headline: words ? `${kind}, ${words}` : kind,
    stack: stackOf(frames, '').trimEnd(),
  };
}

function fromText(report: string): Crash | undefined {
  const [, app] = /^Identifier: +(\S+)/m.exec(report) ?? [];
  const [, headline] = /^Exception Type: +(.+)/m.exec(report) ?? [];
  if (app === undefined || headline === undefined || /^Exception Note: +(NON-FATAL|SIMULATED)/m.test(report))
    return undefined;
  const [, thread = ''] = /^Thread \d+ Crashed:.*\n((?:\d+ .*\n)+)/m.exec(report) ?? [];
  const frames = [...thread.matchAll(/^\d+ +(\S+)\s+0x\w+ +(?:0x\w+ )?(.*)/gm)].map(
    ([, image, place]) => `${image ?? ''} ${place ?? ''}`,
  );
  return { kind: 'native', app, headline, stack: stackOf(frames, report) };
}

/** Undefined for the other reports that iOS keeps in the same place, such as those about memory and wakeups. */
export const crashOfReport = (report: string): Crash | undefined => fromJson(report) ?? fromText(report);
