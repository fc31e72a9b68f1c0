import { expect, it } from 'vitest';
import { argumentsOf } from '../shared/actions/arguments';
import { actionNames, definitionOf } from '../shared/actions/catalogue';

const INTRODUCTION = `# Actions

Generated from the catalogue by \`npx vitest run action-reference --update\`.

A model replies with an action's name and arguments. On the command line each action but \`done\`, \`ask_user\` and \`remember\` is a verb, with
hyphens for underscores, and each argument is a flag. Indices count from 1, points are pixels of the screen as it
is rotated, and durations are milliseconds. [Devices](devices.md#actions) says how they behave.
`;

const risks = {
  none: '',
  target: 'Risky if the label of what it touches is.',
  submit: 'Risky if it may submit a risky form.',
};

function section(name) {
  const { description, aliases = [], positional = [], risk } = definitionOf(name);
  const facts = [
    `${description}.`,
    risk.always ? 'Always risky.' : risks[risk],
    positional.length > 0 &&
      `By position: ${positional.map((form) => `\`${form.join(' ')}\``).join(' or ')}.`,
    aliases.length > 0 && `Also called ${aliases.map((alias) => `\`${alias}\``).join(', ')}.`,
  ];
  const args = argumentsOf(name).map(
    ({ name, type, choices, required, description }) =>
      `- \`${name}\` (${choices?.join(', ') ?? type}${required ? '; required' : ''}): ${description}`,
  );
  return [`## ${name}`, facts.filter(Boolean).join(' '), args.join('\n')].filter(Boolean).join('\n\n');
}

it('docs/actions.md describes the catalogue as it is', async () => {
  await expect(`${INTRODUCTION}\n${actionNames.map(section).join('\n\n')}\n`).toMatchFileSnapshot(
    '../docs/actions.md',
  );
});
