import { z } from 'zod';
import { keyNameOf } from '#shared/actions/android-keys';
import { pointSchema } from '#shared/geometry';
import type { Phone } from '../phone';
import { keyboardArea } from '../ui/keyboard';
import { viewsAt } from '../ui/view';
import type { Headers } from './snapshot';

export const PROTOCOL: Headers = {
  agentDeviceProtocol: 'android-snapshot-helper-v1',
  helperApiVersion: 2,
  outputFormat: 'uiautomator-xml',
};

export const failure = (message: string): Headers => ({
  ok: false,
  errorType: 'java.lang.IllegalStateException',
  message,
});

const inputSchema = z.discriminatedUnion('kind', [
  pointSchema.extend({ kind: z.literal('tap') }),
  pointSchema.extend({ kind: z.literal('fill'), text: z.string() }),
  z.object({ kind: z.literal('key'), keyCode: z.int() }),
]);

const samplesSchema = z.array(pointSchema.extend({ offsetMs: z.int() })).min(2);
const planSchema = z
  .object({
    protocol: z.literal('android-touch-plan-v1'),
    kind: z.enum(['swipe', 'transform', 'tap']),
    durationMs: z.int().min(0).max(120_000),
    pointers: z.array(z.object({ pointerId: z.int(), samples: samplesSchema })),
  })
  .refine(({ kind, pointers: { length } }) =>
    kind === 'tap' ? length >= 2 && length <= 5 : length === (kind === 'swipe' ? 1 : 2),
  )
  .refine(({ durationMs, pointers }) =>
    pointers.every(
      ({ pointerId, samples }, position) =>
        pointerId === position &&
        samples.at(-1)?.offsetMs === durationMs &&
        samples.every(({ offsetMs }, at) =>
          at === 0 ? offsetMs === 0 : offsetMs > (samples[at - 1]?.offsetMs ?? 0),
        ),
    ),
  );

const decoded = (payload: string): unknown => JSON.parse(Buffer.from(payload, 'base64').toString() || 'null');

export function input(phone: Phone, payload: string): Headers {
  const { data } = inputSchema.safeParse(decoded(payload));
  if (!data) return { ...failure('Unknown input kind'), injected: false };
  if (data.kind === 'key') {
    phone.press(keyNameOf(data.keyCode));
    return { ok: true };
  }
  const point = { x: data.x, y: data.y };
  const isField = viewsAt(phone.activeWindow().view, point).some(({ hint }) => hint !== undefined);
  if (data.kind === 'fill' && !isField)
    return { ...failure('No editable field at the fill point'), injected: false };
  phone.touch(point, point, 0);
  if (data.kind === 'fill') phone.type(data.text, true);
  return { ok: true };
}

export function gesture(phone: Phone, payload: string): Headers {
  const { data } = planSchema.safeParse(decoded(payload));
  if (!data) return failure('The touch plan is not valid');
  const { kind, durationMs, pointers } = data;
  const samples = pointers[0]?.samples ?? [];
  const [first, last] = [samples[0], samples.at(-1)];
  if (kind === 'swipe' && first && last) phone.touch(first, last, durationMs);
  else {
    const events = ['down', ...samples.slice(1).map(() => 'move' as const), 'up'] as const;
    for (const [at, event] of events.entries()) {
      for (const pointer of pointers) {
        const { x = 0, y = 0 } = pointer.samples[at] ?? pointer.samples.at(-1) ?? {};
        phone.fingers.feel(event, pointer.pointerId, { x, y });
      }
    }
  }
  return { ok: true, kind, injectedEvents: samples.length + 1, elapsedMs: durationMs };
}

export function viewport({ display, state }: Phone): Headers {
  const { width, height } = display;
  const [, top] = keyboardArea(display);
  const keyboard = { keyboardX: 0, keyboardY: top, keyboardWidth: width, keyboardHeight: height - top };
  return { ok: true, kind: 'viewport', x: 0, y: 0, width, height, ...(state.keyboardShown && keyboard) };
}
