import { type Command, Option } from 'commander';
import { writeFile } from 'node:fs/promises';
import { deviceLabel } from '#shared/devices';
import { TapwardenError } from '#shared/errors';
import { centreOf } from '#shared/geometry';
import { isOnlyPixels, readable, type Screen } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { MAX_DUMP_BYTES } from '../../devices/android/hierarchy/dump-parser';
import { screenOfFile } from '../../devices/saved-screen';
import { ScreenReader } from '../../session/screen/screen-reader';
import { Snapshots } from '../../storage/snapshots';
import { readInput } from '../../system/input-file';
import { requireReplaceable } from '../../system/output-file';
import { type CliContext, integerFrom, table } from '../context';
import { nodeLine, nodeRows } from '../node-rows';

interface Source {
  from?: string;
  out?: string;
  /** android-bridge's older name for `out`. */
  save?: string;
}

export function addScreenCommands(program: Command, session: CliContext): void {
  const { services, signal } = session;

  async function screenFrom({ from, save, out = save }: Source): Promise<Screen> {
    if (from !== undefined) return screenOfFile(await readInput(from, MAX_DUMP_BYTES));
    if (out !== undefined) await requireReplaceable(out, 'PNG');
    const device = await services.devices.open(await session.deviceId(), signal);
    await device.display?.wake(signal);
    const reader = new ScreenReader(device, services.secrets, { screenshots: out !== undefined });
    const settled = await reader.settled(signal);
    const screen = isOnlyPixels(settled) ? settled : readable(settled);
    await new Snapshots(services.home).keep(device.id, screen);
    if (out === undefined) return screen;
    try {
      await device.capture.assertAllowed?.(signal);
      await writeFile(out, await reader.picture(screen, signal));
    } catch (error) {
      if (TapwardenError.from(error).code !== 'SCREEN_SECURE') throw error;
      session.note('SCREEN_SECURE: The app blocks screenshots of this window, so none was saved.');
    }
    return screen;
  }

  program
    .command('devices')
    .description('List the devices')
    .action(async () => {
      const { devices, problem } = await services.devices.list(signal);
      const rows = devices.map((device) => [device.id, device.state, deviceLabel(device)]);
      session.print(devices, table(rows));
      for (const trouble of [problem, ...devices.map((device) => device.problem)]) {
        if (trouble) session.warn(trouble);
      }
    });

  const screenCommand = (name: string): Command =>
    program
      .command(name)
      .option('--from <dump.xml>', 'read a saved dump or an iOS page source instead of a device')
      .addOption(new Option('--out <shot.png>', 'save a screenshot too').conflicts('from'));

  screenCommand('snapshot')
    .description('Print the elements on the screen, as a model reads them')
    .addOption(new Option('--save <shot.png>').conflicts('from').hideHelp())
    .addOption(new Option('--vision').hideHelp())
    .action(async (options: Source) => {
      const screen = await screenFrom(options);
      session.print(snapshotJson(screen), screenText(screen));
    });

  screenCommand('dump')
    .description('Print every node of the tree')
    .option('--clickable', 'only nodes that can be tapped')
    .addOption(new Option('--all').hideHelp())
    .option('--max <n>', 'print at most this many', integerFrom(1, 1_000_000))
    .action(async (options: Source & { clickable?: boolean; max?: number }) => {
      const screen = await screenFrom(options);
      const all = nodeRows(screen).filter((row) => !options.clickable || row.touchable);
      const nodes = all.slice(0, options.max);
      if (nodes.length < all.length) session.note(`Cut: ${nodes.length} of ${all.length} nodes are shown.`);
      session.print({ ...snapshotJson(screen), nodes }, nodes.map(nodeLine).join('\n'));
    });
}

/** Fields are named one by one, because scripts will rely on whatever is printed. */
function snapshotJson(screen: Screen): object {
  const { app, url, width, height, rotation, keyboard, truncated, locked, elements } = screen;
  return {
    app,
    url,
    width,
    height,
    rotation,
    keyboard,
    truncated,
    locked,
    elements: elements.map(({ index, role, label, value, caption, id, state, bounds, parent }) => {
      const { x, y } = centreOf(bounds);
      return { index, role, label, value, caption, id, state, bounds, center: [x, y], parent };
    }),
  };
}
