import { sleep } from '#shared/abort';
import { confinedToSuite } from '../../../actions/host-files';
import { requireFeature } from '../../../devices/device';
import { beside } from '../../parse/paths';
import type { CommandContext, CommandHandler, CommandHandlers } from '../command-context';

const EARTH_RADIUS_M = 6_371_000;
const MAX_STOPS_PER_LEG = 50;
const orientations = {
  portrait: 'portrait',
  landscape_left: 'landscape',
  upside_down: 'reverse_portrait',
  landscape_right: 'reverse_landscape',
} as const;
const states = { enabled: 'on', disabled: 'off' } as const;

type Place = [latitude: number, longitude: number];

function locate(place: Place, { actions, device, cleanups }: CommandContext): Promise<unknown> {
  // After Stop too, or the phone would keep the false value.
  cleanups.set('location', () =>
    requireFeature(device, 'deviceSettings').locate(undefined, AbortSignal.timeout(5000)),
  );
  return actions.act({ action: 'set_location', place: place.map((degrees) => degrees.toFixed(7)).join() });
}

function metresBetween(from: Place, to: Place): number {
  const [north, east, toNorth, toEast] = [...from, ...to].map((degrees) => (degrees * Math.PI) / 180) as [
    ...Place,
    ...Place,
  ];
  const haversine =
    Math.sin((toNorth - north) / 2) ** 2 +
    Math.cos(north) * Math.cos(toNorth) * Math.sin((toEast - east) / 2) ** 2;
  return 2 * EARTH_RADIUS_M * Math.asin(Math.sqrt(haversine));
}

const travel: CommandHandler<'travel'> = async ({ points, speed = 4 }, context) => {
  const places = points.map((point) => point.split(',').map(Number) as Place);
  for (const [leg, to] of places.entries()) {
    const from = places[leg - 1] ?? to;
    const [started, ms] = [performance.now(), (metresBetween(from, to) / speed) * 1000];
    const stops = Math.max(1, Math.min(MAX_STOPS_PER_LEG, Math.round(ms / 1000)));
    for (let stop = 1; stop <= stops; stop++) {
      const share = stop / stops;
      await sleep(Math.max(0, started + ms * share - performance.now()), context.signal);
      await locate([from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share], context);
    }
  }
};

export const deviceSettingCommands: CommandHandlers<
  'setOrientation' | `${'set' | 'toggle'}${'Airplane' | 'Dark'}Mode` | 'setLocation' | 'travel' | 'addMedia'
> = {
  setOrientation: ({ orientation }, { actions }) =>
    actions.act({ action: 'rotate', orientation: orientations[orientation] }),
  setAirplaneMode: ({ value }, { actions }) => actions.act({ action: 'airplane_mode', state: states[value] }),
  toggleAirplaneMode: (_, { actions }) => actions.act({ action: 'airplane_mode' }),
  setDarkMode: ({ value }, { actions }) => actions.act({ action: 'dark_mode', state: states[value] }),
  toggleDarkMode: (_, { actions }) => actions.act({ action: 'dark_mode' }),
  setLocation: ({ latitude, longitude }, context) => locate([latitude, longitude], context),
  travel,
  addMedia: async ({ files }, { actions, step, suiteFolder, output }) => {
    for (const file of files)
      await actions.act({
        action: 'add_media',
        path: await confinedToSuite(beside(step.source.file, file), [suiteFolder, output]),
      });
  },
};
