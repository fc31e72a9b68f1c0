import { createCanvas } from '@napi-rs/canvas';
import path from 'node:path';
import { exportRun } from '../electron/services/exports';
import { createServices } from '../electron/services/services';
import { tempFolder } from './rig';
import { button, screenOf } from './screens';

export const { signal } = new AbortController();

export const emptyCore = (env = {}) => createServices({ TAPWARDEN_HOME: tempFolder(), ...env });

export function plainPng(colour = '#fff') {
  const canvas = createCanvas(108, 240);
  const context = canvas.getContext('2d');
  context.fillStyle = colour;
  context.fillRect(0, 0, 108, 240);
  return canvas.encodeSync('png');
}

/** Writes a run through the store's own writer, for tests of what reads runs and needs no device. */
export async function beginRun(
  services,
  header = {},
  frame = { screen: screenOf(button('Save', 300)), image: plainPng() },
) {
  const device = { id: 'phone', name: 'Phone', simulated: true };
  const writer = await services.runs.create(
    { kind: 'goal', goal: 'Save it', device, ...header },
    () => undefined,
  );
  if (frame) await writer.recordFrame(frame);
  return {
    writer,
    id: writer.id,
    async step({ proposed = {}, finished = {}, after = frame, log = [] } = {}) {
      const step = writer.nextStep();
      const action = { action: 'tap', index: 1 };
      await writer.record({
        type: 'proposed',
        step,
        by: 'planner',
        action,
        words: 'Tap "Save"',
        needsDecision: false,
        ...proposed,
      });
      await writer.record({ type: 'action_started', step });
      await writer.record({
        type: 'action_finished',
        step,
        ok: true,
        message: 'The screen changed.',
        ...finished,
      });
      if (after) await writer.recordFrame(after);
      const lines = log.map((line) => ({
        time: '12-25 10:00:00.000',
        pid: 7,
        level: 'I',
        tag: 'App',
        text: '',
        ofApp: true,
        ...line,
      }));
      if (lines.length > 0)
        await writer.record({
          type: 'logged',
          file: await writer.attach(lines),
          lines: lines.length,
          dropped: 0,
        });
    },
    end: (outcome = 'passed', reason = 'The check passed.') =>
      writer.end({ outcome, reason }).then(() => writer.id),
  };
}

export async function exported(services, id: string, format) {
  const file = path.join(tempFolder(), `run.${format}`);
  return { file, warnings: await exportRun(services, id, { format, file }, signal) };
}
