import { z } from 'zod';
import { rootModeSchema } from '../devices';
import { define, name, noArgs } from './definition';

export const LONGEST_SCRIPT = 10_000;

/** Files, the shell and the state of the device. */
export const deviceActions = {
  push: define({
    description: 'Copy a file or folder from this computer to the device',
    args: z.object({ local: name.describe('on this computer'), remote: name.describe('on the device') }),
    aim: 'device',
    risk: { always: 'Copies files to the device', rule: 'files' },
    aliases: ['push_file'],
    argAliases: { source: 'local', dest: 'remote' },
    positional: [['local', 'remote']],
    inWords: ({ local, remote }) => `Push ${local} to ${remote}`,
  }),
  pull: define({
    description: 'Copy a file or folder from the device to this computer',
    args: z.object({
      remote: name.describe('on the device'),
      local: name.optional().describe('on this computer; the current folder unless given'),
    }),
    aim: 'device',
    risk: { always: 'Copies files from the device', rule: 'files' },
    aliases: ['pull_file'],
    argAliases: { path: 'remote' },
    positional: [['remote'], ['remote', 'local']],
    inWords: ({ remote, local }) => `Pull ${remote}${local ? ` to ${local}` : ''}`,
  }),
  shell: define({
    description: "Run a command line in the device's shell",
    args: z.object({
      command: z
        .string()
        .trim()
        .min(1)
        .max(LONGEST_SCRIPT)
        .regex(/^[^\0]*$/, 'must not hold a NUL')
        .describe('as the shell should read it'),
      input: z.string().max(LONGEST_SCRIPT).optional().describe('what the command reads'),
      root: z.boolean().optional().describe('short for root_mode required'),
      root_mode: rootModeSchema
        .optional()
        .describe("auto runs it again as root if it is denied; the profile's mode, else never, unless given"),
    }),
    aim: 'device',
    risk: { always: 'Runs a shell command', rule: 'shell' },
    positional: [['command']],
    inWords: ({ command, root, root_mode = root ? 'required' : 'never' }) =>
      `Run${{ required: ' as root', auto: ', as root if need be', never: '' }[root_mode]}: ${command}`,
  }),
  date: define({
    description: "Read the device's date and time",
    args: noArgs,
    aim: 'device',
    risk: 'none',
    aliases: ['get_date'],
    inWords: () => 'Read the date',
  }),
  ping: define({
    description: 'Check that the device answers, and say by which routes',
    args: noArgs,
    aim: 'device',
    risk: 'none',
    inWords: () => 'Ping the device',
  }),
};
