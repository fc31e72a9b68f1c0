import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { argumentsOf } from '#shared/actions/arguments';
import { actionNames, definitionOf } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import { MAX_GOAL_LENGTH } from '#shared/contract';
import { anyText, damaged, forAll, stretched, unlessHung, unlessRefused } from '../../testing/fuzz';
import { parseGoal } from './planners/literal/instructions';
import { parseReply } from './planners/model/reply';

const tricky = fc
  .array(
    fc.oneof(
      anyText,
      fc.constantFrom('{', '}', '"', '\\', '</think>', '```', '{"action":"done"}', ', then '),
    ),
    {
      maxLength: 4,
    },
  )
  .map((parts) => `a${parts.join('')}z`);

describe("a model's reply", () => {
  const wrappings = [
    (json) => json,
    (json) => `Here {it} is:\n\`\`\`json\n${json}\n\`\`\``,
    (json) => `<think>Not {"action": "back"}</think><answer>${json}</answer>`,
  ];

  it('carries any text, however it is wrapped', () =>
    forAll(fc.tuple(tricky, tricky, fc.constantFrom(...wrappings)), ([think, text, wrap]) =>
      expect(parseReply(wrap(JSON.stringify({ think, action: 'type', text })))).toMatchObject({
        think,
        action: { action: 'type', text },
      }),
    ));

  it('gives a valid action or a refusal, however damaged or stretched', async () => {
    const replies = wrappings.map((wrap) =>
      wrap('{"plan":["a"],"action":"launch","package":"a.b","extras":{"a":1}}'),
    );
    const check = async (text) => {
      const reply = await unlessRefused(() => parseReply(text));
      if (reply) expect(parseAction(reply.action)).toEqual(reply.action);
    };
    await forAll(damaged(...replies), check, 300);
    await forAll(stretched(10_000, ...replies), ({ text }) => check(text), 20);
    await check(`{"action":"back","plan":${'['.repeat(40_000)}${']'.repeat(40_000)}}`);
  });
});

it('any arguments give an action that can be worded, stored and read again, or a refusal', () => {
  const value = fc.oneof(
    fc.nat(2000),
    fc.boolean(),
    anyText,
    fc.constantFrom('7', 'a.b', 'true'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const inputs = actionNames.map((action) => {
    const fields = argumentsOf(action).map(({ name, choices }) => [
      name,
      choices ? fc.constantFrom(...choices, 'no') : value,
    ]);
    return fc.record(
      { action: fc.constant(action), ...Object.fromEntries(fields) },
      { requiredKeys: ['action'] },
    );
  });
  return forAll(
    fc.oneof(...inputs),
    async (input) => {
      const action = await unlessRefused(() => parseAction(input));
      if (!action) return;
      expect(parseAction(JSON.parse(JSON.stringify(action)))).toEqual(action);
      expect(definitionOf(action.action).format(action, 'it')).not.toMatch(/\[object |NaN/);
    },
    500,
  );
});

describe("the literal planner's goal", () => {
  it('carries any quoted text, and never takes it for an instruction', () =>
    forAll(
      tricky.map((text) => text.replace(/["\ue000\ue001]/g, '')),
      (text) =>
        expect(parseGoal(`type "${text}" into Name, then tap "${text}"`)).toMatchObject({
          instructions: [
            { kind: 'type', text, target: { label: 'Name' } },
            { kind: 'tap', target: { label: text } },
          ],
          notUnderstood: [],
        }),
    ));

  it('gives only valid actions, however damaged or stretched', async () => {
    const goals = [
      '1. open Settings and then tap the second "Add" next to \'Tea\' if it appears;\n- wait 1.5 s, press the menu key',
      'set Name to “Ann”, turn Wi-Fi off, scroll down and check that the Save button is not enabled',
    ];
    const check = (goal) => {
      for (const { action } of unlessHung(() => parseGoal(goal)).instructions)
        if (action) expect(parseAction(action)).toMatchObject(action);
    };
    await forAll(damaged(...goals), check, 300);
    await forAll(stretched(MAX_GOAL_LENGTH, ...goals), ({ text }) => check(text), 20);
  });
});
