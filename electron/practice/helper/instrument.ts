import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import { slices } from '#shared/streams';
import { type Call, lines, type Output, valueAfter } from '../shell/tool';
import { gesture, PROTOCOL, viewport } from './commands';
import { SESSION_COMMANDS, sessionService } from './session';
import type { Headers } from './snapshot';

const CHUNK = 2048;

const record = (kind: 'STATUS' | 'RESULT', headers: Headers): string[] =>
  Object.entries({ ...PROTOCOL, ...headers }).map(
    ([name, value]) => `INSTRUMENTATION_${kind}: ${name}=${String(value)}`,
  );

const status = (headers: Headers, code: number): string =>
  lines(...record('STATUS', headers), `INSTRUMENTATION_STATUS_CODE: ${code}`);

const result = (headers: Headers): Output => ({
  stdout: lines(...record('RESULT', headers), `INSTRUMENTATION_CODE: ${headers.ok ? 0 : 1}`),
});

const KILLED = {
  stdout: lines('INSTRUMENTATION_RESULT: shortMsg=Process crashed.', 'INSTRUMENTATION_CODE: 0'),
};

/** `am instrument -w`, for the one instrumentation that this phone can have. */
export async function instrument({ args, phone, write }: Call): Promise<Output> {
  const { helper } = phone;
  const runner = args.at(-1) ?? '';
  if (runner !== helperBuild.runner || !helper.isInstalled) {
    const error = `INSTRUMENTATION_STATUS: Error=Unable to find instrumentation info for: ComponentInfo{${runner}}`;
    const stderr = lines(`android.util.AndroidException: INSTRUMENTATION_FAILED: ${runner}`);
    return { stdout: lines(error, 'INSTRUMENTATION_STATUS_CODE: -1'), stderr, exitCode: 1 };
  }
  const number = (name: string, usual: number): number => Number(valueAfter(args, name) ?? usual);
  const options = {
    limits: { maxNodes: number('maxNodes', 5000), maxDepth: number('maxDepth', 128) },
    idle: { quietMs: number('waitForIdleQuietMs', 100), timeoutMs: number('waitForIdleTimeoutMs', 500) },
  };
  const [port, mode] = [number('sessionPort', 0), valueAfter(args, 'mode')];
  const instance = helper.start();
  try {
    if (port > 0) {
      write(
        Buffer.from(status({ sessionReady: true, sessionCommands: SESSION_COMMANDS, sessionPort: port }, 2)),
      );
      // As on a real phone, the port stays open when the shell that started it closes.
      return await new Promise<Output>((end) => {
        const quit = (): void => end(result({ ok: true, sessionEnded: true }));
        phone.sockets.set(`tcp:${port}`, sessionService(phone, options, instance, quit));
        instance.addEventListener('abort', () => {
          phone.sockets.delete(`tcp:${port}`);
          end(KILLED);
        });
      });
    }
    if (mode === 'viewport') return result(viewport(phone));
    if (mode === 'gesture') return result(gesture(phone, valueAfter(args, 'payloadBase64') ?? ''));
    const { xml, headers } = await helper.capture(options);
    if (instance.aborted) return KILLED;
    const chunks = [...slices(Buffer.from(xml), CHUNK)].map((chunk, chunkIndex, { length: chunkCount }) =>
      status({ chunkIndex, chunkCount, payloadBase64: chunk.toString('base64') }, 1),
    );
    write(Buffer.from(chunks.join('')));
    return result({ ok: true, ...headers });
  } finally {
    helper.stop(instance);
  }
}
