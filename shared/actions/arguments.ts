import { z } from 'zod';
import { type ActionName, definitionOf } from './catalogue';

export interface Argument {
  name: string;
  type: 'integer' | 'string' | 'boolean' | 'array';
  choices?: string[];
  required: boolean;
  description: string;
}

const described = new Map<ActionName, Argument[]>();

/** An action's arguments as plain data, for the prompt, the command line and the reference page. */
export function argumentsOf(action: ActionName): Argument[] {
  const known = described.get(action) ?? describe(action);
  described.set(action, known);
  return known;
}

function describe(action: ActionName): Argument[] {
  const { properties = {}, required = [] } = z.toJSONSchema(definitionOf(action).args);
  return Object.entries(properties).map(([name, property]) => {
    const schema = property as z.core.JSONSchema.JSONSchema;
    return {
      name,
      type:
        schema.type === 'integer' || schema.type === 'boolean' || schema.type === 'array'
          ? schema.type
          : 'string',
      choices: schema.enum?.map(String),
      required: required.includes(name),
      description: schema.description ?? '',
    };
  });
}
