import { z } from 'zod';
import { define, name, pixel } from './definition';
import { namesTarget, onTarget, type Pointer, pointer, TARGET_RULE } from './pointer';

const destination = z.object({
  to_index: z.int().min(1).optional().describe('number of the element to drop on'),
  to_text: name.optional().describe('its label'),
  to_id: name.optional().describe('its id'),
  to_x: pixel.optional().describe('or a point, from the left'),
  to_y: pixel.optional().describe('from the top'),
});

/** Where an element is dropped, in the arguments that name any target. */
export const destinationOf = (args: z.infer<typeof destination>): Pointer => ({
  index: args.to_index,
  text: args.to_text,
  id: args.to_id,
  x: args.to_x,
  y: args.to_y,
});

/** For controls that need more than a tap. */
export const controlActions = {
  hover: define({
    description: 'Move the mouse over an element, named as for tap, to open its menu or tooltip',
    descriptionWithoutTree: 'Move the mouse to x and y',
    args: pointer.refine(namesTarget, TARGET_RULE),
    requires: ['hover'],
    ...onTarget,
    risk: 'none',
    format: (_, target) => `Hover over ${target}`,
  }),
  drag_and_drop: define({
    description: 'Drag an element, named as for tap, onto another',
    args: pointer
      .extend({
        ...destination.shape,
        edge: z
          .enum(['top', 'bottom', 'left', 'right'])
          .optional()
          .describe('drop near this edge, to put it before or after; default: the centre'),
      })
      .refine(namesTarget, TARGET_RULE)
      .refine(
        (args) => namesTarget(destinationOf(args)),
        'name where to drop it by to_index, to_text, to_id, or both to_x and to_y',
      ),
    notOffered: ['id', 'x', 'y', 'to_id'],
    requires: ['tree'],
    ...onTarget,
    positional: [['text', 'to_text']],
    format: ({ edge }, target) => `Drag ${target}${edge ? `, at its ${edge} edge` : ''}`,
  }),
  set_slider: define({
    description: 'Set a slider, named as for tap',
    args: pointer
      .extend({
        value: z
          .string()
          .trim()
          .regex(/^-?\d+(\.\d+)?$|^\d+(\.\d+)? ?%$/, 'must be a number, or a percentage such as 40%')
          .describe('a number between its min and max, or a percentage such as 40%'),
      })
      .refine(namesTarget, TARGET_RULE),
    notOffered: ['id', 'x', 'y'],
    requires: ['tree'],
    ...onTarget,
    positional: [['value']],
    format: ({ value }, target) => `Set ${target} to ${value}`,
  }),
  upload: define({
    description: 'Click a file field or its button, named as for tap, and choose a file',
    args: pointer
      .extend({ local: name.describe('the file, on this computer') })
      .refine(namesTarget, TARGET_RULE),
    requires: ['uploads'],
    ...onTarget,
    risk: { always: 'Gives a file of this computer to the page', rule: 'files' },
    aliases: ['upload_file'],
    positional: [['text', 'local']],
    format: ({ local }, target) => `Upload ${local} with ${target}`,
  }),
  download: define({
    description: 'Click a link or a button, named as for tap, and save the file that it gives',
    args: pointer
      .extend({
        local: name.optional().describe('a file or folder on this computer; the current folder unless given'),
      })
      .refine(namesTarget, TARGET_RULE),
    requires: ['downloads'],
    ...onTarget,
    risk: { always: 'Saves a file on this computer', rule: 'files' },
    positional: [['text'], ['text', 'local']],
    format: ({ local }, target) => `Download with ${target}${local ? ` to ${local}` : ''}`,
  }),
};
