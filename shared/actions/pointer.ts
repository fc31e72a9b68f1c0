import { z } from 'zod';
import { type ActionDefinition, id, index, name, point } from './definition';

/** The arguments that name the element or the point of an action. */
export const pointer = z.object({
  index,
  text: name.optional().describe('label of the element'),
  id,
  ...point,
});
export type Pointer = z.infer<typeof pointer>;

export const namesTarget = (args: Pointer): boolean =>
  (args.x === undefined) === (args.y === undefined) &&
  (args.index ?? args.text ?? args.id ?? args.x) !== undefined;
export const TARGET_RULE = 'name the target by index, text, id, or both x and y';

export const onTarget = {
  targetKind: 'pointer',
  risk: 'target',
  positional: [['x', 'y']],
} satisfies Partial<ActionDefinition>;
