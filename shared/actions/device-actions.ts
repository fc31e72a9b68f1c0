import { z } from 'zod';
import { rootModeSchema } from '../devices';
import { define, name, noArgs, withoutNul } from './definition';

export const MAX_SCRIPT_LENGTH = 10_000;

const port = z.int().min(1).max(65_535);

/** Files, the shell and the state of the device. */
export const deviceActions = {
  push: define({
    description: 'Copy a file or folder from this computer to the device',
    args: z.object({ local: name.describe('on this computer'), remote: name.describe('on the device') }),
    requires: ['files'],
    targetKind: 'device',
    risk: { always: 'Copies files to the device', rule: 'files' },
    aliases: ['push_file'],
    argAliases: { source: 'local', dest: 'remote' },
    positional: [['local', 'remote']],
    format: ({ local, remote }) => `Push ${local} to ${remote}`,
  }),
  pull: define({
    description: 'Copy a file or folder from the device to this computer',
    args: z.object({
      remote: name.describe('on the device'),
      local: name.optional().describe('on this computer; the current folder unless given'),
    }),
    requires: ['files'],
    targetKind: 'device',
    onlyReads: true,
    risk: { always: 'Copies files from the device', rule: 'files' },
    aliases: ['pull_file'],
    argAliases: { path: 'remote' },
    positional: [['remote'], ['remote', 'local']],
    format: ({ remote, local }) => `Pull ${remote}${local ? ` to ${local}` : ''}`,
  }),
  shell: define({
    description: "Run a command line in the device's shell",
    args: z.object({
      command: withoutNul
        .trim()
        .min(1)
        .max(MAX_SCRIPT_LENGTH)
        .describe("in the syntax of the device's shell"),
      input: z.string().max(MAX_SCRIPT_LENGTH).optional().describe("the command's standard input"),
      root: z.boolean().optional().describe('short for root_mode required'),
      root_mode: rootModeSchema
        .optional()
        .describe("auto runs it again as root if it is denied; the profile's mode, else never, unless given"),
    }),
    requires: ['shell'],
    targetKind: 'device',
    risk: { always: 'Runs a shell command', rule: 'shell' },
    positional: [['command']],
    format: ({ command, root, root_mode = root ? 'required' : 'never' }) =>
      `Run${{ required: ' as root', auto: ', as root if needed', never: '' }[root_mode]}: ${command}`,
  }),
  execute: define({
    description: 'Run JavaScript in the page as the body of an async function, and return its result as JSON',
    args: z.object({
      script: z.string().trim().min(1).max(MAX_SCRIPT_LENGTH).describe('may use await and return'),
    }),
    requires: ['scripts'],
    targetKind: 'window',
    risk: { always: 'Runs JavaScript with all the rights of the page', rule: 'scripts' },
    argAliases: { code: 'script', expression: 'script' },
    positional: [['script']],
    format: ({ script }) => `Run in the page: ${script}`,
  }),
  tunnel: define({
    description:
      "Forward a port on this computer's loopback to a port on the device, or on a host that it reaches",
    args: z.object({
      port: port.describe('the port on the device or host'),
      host: z
        .string()
        .regex(/^[\w:][\w.:-]{0,252}$/, 'must be a name or an IP address')
        .optional()
        .describe('as the device knows it; the device itself unless given'),
      local_port: port.optional().describe('on this computer; a free one unless given'),
    }),
    requires: ['tunnels'],
    targetKind: 'device',
    risk: { always: "Opens a connection into the device's network", rule: 'tunnels' },
    notOffered: true,
    positional: [['port'], ['host', 'port']],
    format: ({ host, port: to }) => `Open a tunnel to ${host ? `${host}:${to}` : `the device's port ${to}`}`,
  }),
  close_tunnel: define({
    description: 'Close a tunnel to this device',
    args: z.object({ local_port: port.describe('on this computer') }),
    requires: ['tunnels'],
    targetKind: 'device',
    risk: 'none',
    notOffered: true,
    positional: [['local_port']],
    format: ({ local_port }) => `Close the tunnel on port ${local_port}`,
  }),
  date: define({
    description: "Read the device's date and time",
    args: noArgs,
    requires: ['shell'],
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    aliases: ['get_date'],
    format: () => 'Read the date',
  }),
  ping: define({
    description: 'Check that the device answers, and list the methods that are used to control it',
    args: noArgs,
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    format: () => 'Ping the device',
  }),
};
