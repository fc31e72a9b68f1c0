import { z } from 'zod';
import { type ActionName, definitionOf } from '#shared/actions/catalogue';
import type { Argument } from '#shared/actions/arguments';
import { argumentsFor, descriptionFor } from '#shared/actions/support';
import type { Capability } from '#shared/capabilities';
import type { Tool } from '../../../models/client';
import type { DeviceContext } from '../../planner';

/** Providers differ in which other keywords they accept. The arguments are validated here anyway. */
const KEYWORDS = ['type', 'description', 'enum', 'items', 'properties', 'required'];

/** The system prompt explains these once, for all tools. */
const MEMORY = { note: { type: 'string' }, plan: { type: 'array', items: { type: 'string' } } };

export function offeredArguments(name: ActionName, has: Capability[]): Argument[] {
  const { notOffered = [] } = definitionOf(name);
  return argumentsFor(name, has).filter(
    (argument) => notOffered !== true && !notOffered.includes(argument.name),
  );
}

function toolFor(name: ActionName, has: Capability[]): Tool {
  const { properties = {} } = z.toJSONSchema(definitionOf(name).args, {
    override: ({ jsonSchema }) => {
      for (const key of Object.keys(jsonSchema))
        if (!KEYWORDS.includes(key)) Reflect.deleteProperty(jsonSchema, key);
    },
  });
  const offered = offeredArguments(name, has);
  const own = offered.map(({ name: key, type }) => [key, { type, ...(properties[key] as object) }] as const);
  return {
    name,
    description: descriptionFor(name, has),
    parameters: {
      type: 'object',
      properties: { think: { type: 'string' }, ...Object.fromEntries(own), ...MEMORY },
      required: ['think', ...offered.flatMap((argument) => (argument.required ? argument.name : []))],
    },
  };
}

export const toolsFor = ({ actions, capabilities }: DeviceContext): Tool[] =>
  actions.map((name) => toolFor(name, capabilities));
