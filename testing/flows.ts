import { foldRun } from '#shared/runs/fold';
import { FlowReader } from '../electron/flows/parse/reader';
import { RunManager } from '../electron/runner/run-manager';
import { rig } from './rig';
import { SERIAL } from './test-phone';
import { writeFiles } from './write-files';

export const [CONTACTS, SETTINGS, SHOP, NOTES] = [
  'com.android.contacts',
  'com.android.settings',
  'com.example.shop',
  'com.example.notes',
];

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
