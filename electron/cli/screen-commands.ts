import { type Command, Option } from 'commander';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { explain } from '../../shared/errors';
import { centreOf } from '../../shared/geometry';
import { readable, type Screen } from '../../shared/screen/model';
import { screenText } from '../../shared/screen/text';
import { Observer } from '../actions/observer';
import { LARGEST_DUMP, parseDump, screenOfDump } from '../devices/android/dump-parser';
import { Snapshots } from '../home/snapshots';
import { readInput } from './input-file';
import { nodeLine, nodeRows } from './node-rows';
import { integerFrom, type Session, table } from './session';

interface Source {
  from?: string;
  out?: string;
}

/** The commands that only look. */
export function addScreenCommands(program: Command, session: Session): void {
  const { core, signal } = session;

  async function observe(): Promise<Observer> {
    const device = await core.devices.open(await session.deviceId(), signal);
    await device.wake(signal);
    return new Observer(device, core.secrets);
  }

  async function screenFrom({ from, out }: Source): Promise<Screen> {
    if (from !== undefined) return screenOfDump(parseDump(await readInput(from, LARGEST_DUMP)));
    const observer = await observe();
    const screen = readable(await observer.settled(signal));
    await new Snapshots(core.home).keep(observer.device.id, screen);
    if (out !== undefined) await writeFile(out, await observer.picture(screen, signal));
    return screen;
  }

  program
    .command('devices')
    .description('List the devices')
    .action(async () => {
      const { devices, problem } = await core.devices.list(signal);
      const rows = devices.map(({ id, state, name, simulated }) => [
        id,
        state,
        simulated ? `${name} (simulated)` : name,
      ]);
      session.print(devices, table(rows));
      for (const trouble of [problem, ...devices.map((device) => device.problem)]) {
        if (trouble) session.note(`${trouble.code}: ${explain(trouble)}`);
      }
    });

  program
    .command('snapshot')
    .description('Print the elements on the screen, as a model reads them')
    .option('--from <dump.xml>', 'read a saved dump instead of a device')
    .addOption(new Option('--out <shot.png>', 'save a screenshot too').conflicts('from'))
    .action(async (options: Source) => {
      const screen = await screenFrom(options);
      session.print(snapshotJson(screen), screenText(screen));
    });

  program
    .command('dump')
    .description('Print every node of the tree')
    .option('--from <dump.xml>', 'read a saved dump instead of a device')
    .addOption(new Option('--out <shot.png>', 'save a screenshot too').conflicts('from'))
    .option('--clickable', 'only nodes that take touches')
    .addOption(new Option('--all').hideHelp())
    .option('--max <n>', 'print at most this many', integerFrom(1, 1_000_000))
    .action(async (options: Source & { clickable?: boolean; max?: number }) => {
      const screen = await screenFrom(options);
      const all = nodeRows(screen).filter((row) => !options.clickable || row.touchable);
      const nodes = all.slice(0, options.max);
      if (nodes.length < all.length) session.note(`Cut: ${nodes.length} of ${all.length} nodes are shown.`);
      session.print({ ...snapshotJson(screen), nodes }, nodes.map(nodeLine).join('\n'));
    });

  program
    .command('screenshot')
    .description('Save a PNG of the screen')
    .option('--out <shot.png>', 'where to save it; without this it is printed as base64')
    .action(async ({ out }: { out?: string }) => {
      const observer = await observe();
      // The tree is needed only to find secrets, and a playing video has none to give.
      const png = core.secrets.any
        ? await observer.picture(await observer.settled(signal), signal)
        : await observer.device.screenshot(signal);
      if (out === undefined) {
        const base64 = Buffer.from(png).toString('base64');
        return session.print({ base64 }, base64);
      }
      await writeFile(out, png);
      session.print({ path: path.resolve(out) }, path.resolve(out));
    });
}

/** Fields are named one by one, because scripts will rely on whatever is printed. */
function snapshotJson({ app, width, height, rotation, keyboard, elements }: Screen): object {
  return {
    app,
    width,
    height,
    rotation,
    keyboard,
    elements: elements.map(({ index, role, label, value, caption, id, state, bounds, parent }) => {
      const { x, y } = centreOf(bounds);
      return { index, role, label, value, caption, id, state, bounds, center: [x, y], parent };
    }),
  };
}
