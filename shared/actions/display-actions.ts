import { z } from 'zod';
import { define, name, noArgs } from './definition';

// Android's own limit for one recording.
const length = z.int().min(1).max(180_000);

export const orientations = [
  'portrait',
  'landscape',
  'reverse_portrait',
  'reverse_landscape',
  'auto',
] as const;

/** The screen as a thing: its power, its lock, its rotation, and screenshots of it. */
export const displayActions = {
  wake: define({
    description: 'Turn the screen on',
    args: noArgs,
    requires: ['system'],
    targetKind: 'device',
    risk: 'none',
    format: () => 'Wake the screen',
  }),
  unlock: define({
    description: 'Wake and unlock the screen',
    args: z.object({ pin: name.optional().describe('the PIN or password, which is tried once') }),
    requires: ['system'],
    targetKind: 'nothing',
    risk: { always: 'Unlocks the device. Wrong attempts can lock it permanently', rule: 'unlocking' },
    positional: [['pin']],
    format: ({ pin }) => `Unlock the screen${pin ? ' with a PIN' : ''}`,
  }),
  rotate: define({
    description: 'Rotate the screen and lock the rotation; auto turns auto-rotate on again',
    args: z.object({
      orientation: z
        .enum(orientations)
        .optional()
        .describe('toggles between portrait and landscape unless given'),
    }),
    requires: ['system'],
    targetKind: 'nothing',
    risk: 'none',
    positional: [['orientation']],
    format: ({ orientation }) =>
      orientation ? `Rotate to ${orientation.replace('_', ' ')}` : 'Rotate the screen',
  }),
  screenshot: define({
    description: 'Save a PNG of the screen',
    args: z.object({
      out: name.optional().describe('the file; without one, the command line prints base64'),
    }),
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    aliases: ['take_screenshot'],
    argAliases: { filename: 'out', output_path: 'out' },
    positional: [['out']],
    format: () => 'Take a screenshot',
  }),
  record_screen: define({
    description: 'Record the screen to an MP4',
    args: z.object({
      duration_ms: length.optional().describe('default: 10000; rounded up to seconds'),
      out: name.optional().describe('the file; named by the time unless given'),
    }),
    requires: ['video'],
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    aliases: ['screen_record'],
    argAliases: { output_path: 'out' },
    positional: [['out']],
    format: ({ duration_ms = 10_000 }) => `Record the screen for ${duration_ms / 1000} s`,
  }),
  frames: define({
    description: 'Save screenshots at a fixed rate',
    args: z.object({
      duration_ms: length.optional().describe('default: 5000'),
      fps: z.int().min(1).max(10).optional().describe('per second; default: 2'),
      out: name.optional().describe('a new or empty folder; named by the time unless given'),
    }),
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    aliases: ['screen_frames'],
    argAliases: { output_dir: 'out' },
    positional: [['out']],
    format: ({ duration_ms = 5000, fps = 2 }) =>
      `Take ${fps} screenshots a second for ${duration_ms / 1000} s`,
  }),
};
