import { z } from 'zod';
import { type ActionDefinition, define, name } from './definition';

const state = z.object({ state: z.enum(['on', 'off']).optional().describe('toggles unless given') });

const systemSwitch = (title: string): ActionDefinition<typeof state> => ({
  description: `Turn ${title} on or off`,
  args: state,
  requires: ['system'],
  targetKind: 'nothing',
  risk: 'none',
  notOffered: true,
  positional: [['state']],
  format: (args) => (args.state ? `Turn ${title} ${args.state}` : `Switch ${title}`),
});

export const placeSchema = z
  .string()
  .regex(/^\s*-?\d+(\.\d+)?\s*,\s*-?\d+(\.\d+)?\s*$/, 'must be "latitude, longitude"')
  .refine(
    (place) => place.split(',').every((degrees, axis) => !(Math.abs(Number(degrees)) > 90 * (axis + 1))),
    'is not a place on Earth',
  );

/** The conditions that an app is tested under. */
export const conditionActions = {
  airplane_mode: systemSwitch('airplane mode'),
  dark_mode: systemSwitch('dark mode'),
  set_location: define({
    description: 'Set a mock location; needs Android 12',
    args: z.object({
      place: placeSchema
        .optional()
        .describe('"latitude, longitude"; without it, the real location is used again'),
    }),
    requires: ['system'],
    targetKind: 'device',
    risk: 'none',
    notOffered: true,
    positional: [['place']],
    format: ({ place }) => (place ? `Set the location to ${place}` : 'Stop the mock location'),
  }),
  add_media: define({
    description: "Put an image or video from this computer into the device's gallery",
    args: z.object({ path: name.describe('the file') }),
    requires: ['system'],
    targetKind: 'device',
    risk: { always: 'Copies files to the device', rule: 'files' },
    notOffered: true,
    positional: [['path']],
    format: ({ path }) => `Add ${path} to the gallery`,
  }),
};
