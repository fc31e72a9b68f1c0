import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { type ActionName, definitionOf } from '#shared/actions/catalogue';
import { isCoordinate } from '#shared/actions/coordinates';
import { argumentsFor, commandActionsFor, descriptionFor, supports } from '#shared/actions/support';
import type { DeviceInfo } from '#shared/devices';
import type { Policy } from '../session/policy/policy';
import { annotationsOf, LOCAL_READ } from './annotations';

export const LIST_DEVICES = 'list_devices';

/** What a call may say beside its action's own arguments. */
export const optionsSchema = z.object({
  device: z.string().optional().describe('its id; needed where there are several'),
  include_ui_tree: z.boolean().optional().describe('list the elements; default: true'),
  include_image: z.boolean().optional().describe('return the screenshot; default: true'),
  full_size: z.boolean().optional().describe('do not scale screenshots down; default: false'),
  image_width: z
    .int()
    .min(1)
    .optional()
    .describe("the screenshot's width, if x and y are read from it; else they are the screen's pixels"),
  expect: z
    .array(z.string().trim().min(1).max(1000))
    .max(100)
    .optional()
    .describe('texts that must be on the screen; only these make the run passed'),
});

const ownOptions: Partial<Record<ActionName, (keyof typeof optionsSchema.shape)[]>> = {
  screenshot: ['include_ui_tree', 'include_image', 'full_size'],
  composite: ['full_size', 'image_width'],
  done: ['expect'],
};
const descriptions: Partial<Record<ActionName, string>> = {
  screenshot: 'See the screen: a screenshot, scaled down if it is large, and its numbered elements',
};

function toolFor(name: ActionName, devices: DeviceInfo[], hasFolder: boolean): Tool {
  const { args, risk } = definitionOf(name);
  const able = devices
    .map(({ capabilities }) => capabilities)
    .filter((has) => supports(name, has))
    .flat();
  const description = descriptionFor(name, able);
  const own = argumentsFor(name, able).map((argument) => argument.name);
  const offered = new Set([
    ...own,
    ...(own.some(isCoordinate) ? ['image_width'] : []),
    ...(ownOptions[name] ?? []),
    'device',
  ]);
  const { properties = {}, required } = z.toJSONSchema(z.object({ ...args.shape, ...optionsSchema.shape }));
  return {
    name,
    description: `${descriptions[name] ?? description}.${typeof risk === 'object' ? ' A person must approve it.' : ''}`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(
        Object.entries(properties).filter(([key]) => offered.has(key)),
      ) as Record<string, object>,
      required,
    },
    annotations: annotationsOf(name, { hasFolder }),
  };
}

/** The catalogue, as far as one of these devices can do it and the rules allow it. */
export function toolsFor(devices: DeviceInfo[], policy: Policy, hasFolder: boolean): Tool[] {
  const names = [...new Set(devices.flatMap(({ capabilities }) => commandActionsFor(capabilities)))].filter(
    // The agent is a model itself, and may not spend the user's.
    (name) => definitionOf(name).needs !== 'model' && (name === 'screenshot' || !policy.forbids(name)),
  );
  return [
    {
      name: LIST_DEVICES,
      description: 'List the devices that you may use, and what each can do.',
      inputSchema: { type: 'object', properties: {} },
      annotations: LOCAL_READ,
    },
    ...[...names, 'done' as const].map((name) => toolFor(name, devices, hasFolder)),
  ];
}
