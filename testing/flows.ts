import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FlowReader } from '../electron/flows/parse/reader';
import { RunManager } from '../electron/runner/run-manager';
import { foldRun } from '#shared/runs/fold';
import { rig } from './rig';
import { SERIAL } from './test-phone';

export const [CONTACTS, SETTINGS, SHOP, NOTES] = [
  'com.android.contacts',
  'com.android.settings',
  'com.example.shop',
  'com.example.notes',
];

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return path.join(folder, Object.keys(files)[0]);
}

/** A rig that also plays flows. */
export async function flowRig(options = {}) {
  const world = await rig(options);
  async function playFile(
    file: string,
    { device = SERIAL, signal = new AbortController().signal, ...settings } = {},
  ) {
    const reader = new FlowReader();
    const flow = await reader.read(file);
    if (reader.errors.length > 0) throw new Error(JSON.stringify(reader.errors));
    const runs = new RunManager(world.services, {
      signal,
      approver: { decide: async () => ({ approved: true }) },
    });
    const { id, ended } = await runs.start({
      kind: 'flow',
      flow,
      device,
      ask: 'never',
      variables: {},
      allowedHosts: [],
      timeoutMs: 1500,
      ...settings,
    });
    const ending = await ended;
    const run = foldRun(await world.services.runs.read(id));
    return { ...ending, id, run, file, notes: run.timeline.flatMap(({ note }) => note?.text ?? []) };
  }
  return {
    ...world,
    playFile,
    /** Opens the app first, as a person might have. */
    play(app: string, commands: string, { files = {}, header = '', ...settings } = {}) {
      world.device.open(app);
      return playFile(
        writeFiles(world.home, {
          'flow.yaml': `appId: ${app}\n${header}---\n${commands.trim()}\n`,
          ...files,
        }),
        settings,
      );
    },
  };
}
