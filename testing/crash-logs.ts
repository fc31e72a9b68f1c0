/** Android's reports as `[level, tag, lines, pid]`, which is what the practice phone's `log` takes. */

export const javaCrash = (process: string, pid: number, frames = ['a.B.c(B.kt:1)']) => [
  'E',
  'AndroidRuntime',
  [
    'FATAL EXCEPTION: main',
    `Process: ${process}, PID: ${pid}`,
    'java.lang.IllegalStateException: boom',
    ...frames.map((frame) => `\tat ${frame}`),
  ],
  pid,
];

export const fatalSignal = (process: string, pid: number) => [
  'F',
  'libc',
  [
    `Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0 in tid ${pid} (RenderThread), pid ${pid} (${process.slice(-15)})`,
  ],
  pid,
];

export const tombstone = (
  process: string,
  pid: number,
  signal = 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0',
) => [
  'F',
  'DEBUG',
  [
    '*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***',
    `Cmdline: ${process}`,
    `pid: ${pid}, tid: ${pid}, name: RenderThread  >>> ${process} <<<`,
    signal,
    '',
    'backtrace:',
    '      #00 pc 000000000000f1c4  /data/app/lib/arm64/libcart.so (total+20)',
  ],
  pid + 40_000,
];

export const anr = (process: string, pid: number, writer = 560) => [
  'E',
  'ActivityManager',
  [
    `ANR in ${process} (${process}/.Main)`,
    `PID: ${pid}`,
    'Reason: Input dispatching timed out',
    'Load: 1.0 / 0.5 / 0.2',
  ],
  writer,
];
