import { expect, it } from 'vitest';
import { outlineOf, stepAt } from './outline';
import {
  deleteStep,
  extractSteps,
  insertSteps,
  moveStep,
  setDisabled,
  setOptional,
  setTextOfStep,
} from './step-edits';
import { wordsOfStep } from './step-words';

const FLOW = `# About
appId: a.b
---
# Start
- launchApp

# - remember to ask about this
- tapOn:
    id: save # button "Save" at 50%,50%
- repeat:
    times: 2
    commands:
      - inputText: '007' # keep
      # - back
`;
const stepOf = (text, line) => stepAt(outlineOf(text), line);
const wordsIn = (text) =>
  outlineOf(text).steps.map(
    (step) =>
      wordsOfStep(
        step,
        text
          .split('\n')
          .slice(step.line - 1, step.lastLine)
          .join('\n'),
      ).words + (step.isDisabled ? ' (off)' : ''),
  );

it('reads steps as plain language, and tells a disabled step from a comment', () => {
  expect(wordsIn(FLOW)).toEqual([
    'Start the app',
    'Tap the button "Save"',
    'Repeat these steps 2 times',
    'Type "007"',
    'Go back (off)',
  ]);
  for (const text of ['- tapOn: [', '[launchApp]', '{"steps": []}', 'appId: a', '- *gone'])
    expect(outlineOf(text), text).toBeUndefined();
});

it('inserts after the cursor at its indentation, also into a test without steps', () => {
  const insert = (text, line) => insertSteps(text, outlineOf(text), line, '- tapOn:\n    id: a\n').text;
  expect(insert(FLOW, 13)).toContain('# keep\n      - tapOn:\n          id: a\n      # - back');
  expect(insert(FLOW, 1)).toContain('---\n- tapOn:\n    id: a\n# Start');
  expect(insert(FLOW, Infinity)).toBe(`${FLOW}- tapOn:\n    id: a\n`);
  for (const empty of ['name: a\n---\n', 'name: a\n---', ''])
    expect(wordsIn(insert(empty, Infinity))).toEqual(['Tap id "a"']);
});

it('keeps comments through every edit', () => {
  const [start, tap, typing] = [5, 8, 13].map((line) => stepOf(FLOW, line));
  expect(moveStep(FLOW, start, tap).text).toContain('at 50%,50%\n# Start\n- launchApp\n- repeat');
  expect(deleteStep(FLOW, tap).text).toContain('# - remember to ask about this\n- repeat');
  expect(setTextOfStep(FLOW, typing, 'no: #1').text).toContain('      - inputText: "no: #1" # keep\n');
  expect(setOptional(FLOW, tap, true).text).toContain('at 50%,50%\n    optional: true\n- repeat');
  expect(setOptional(FLOW, typing, true).text).toContain(
    "- inputText:\n          text: '007' # keep\n          optional: true\n",
  );
  expect(extractSteps(FLOW, start, tap, 'a b.yaml')).toMatchObject({
    text: expect.stringContaining('---\n- runFlow: a b.yaml\n- repeat'),
    steps: expect.stringMatching(/^# Start\n- launchApp\n\n# - remember[^]*50%\n$/),
  });
  const off = setDisabled(FLOW, stepOf(FLOW, 10), true).text;
  expect(wordsIn(off).at(-1)).toBe('Repeat these steps 2 times (off)');
  expect(setDisabled(off, stepOf(off, 10), false).text).toBe(FLOW);
});

it('names a switch by its recorded label, and says its state', () => {
  const text = `- runFlow:
    when:
      notVisible: {id: a, checked: true}
    commands:
      - tapOn:
          id: a # switch "Wi-Fi" at 9%,9%
- assertVisible:
    id: a # switch "Wi-Fi" at 9%,9%
    checked: false
`;
  expect(wordsIn(text)).toEqual([
    'Unless the switch "Wi-Fi" is on already',
    'Tap the switch "Wi-Fi"',
    'Assert that the switch "Wi-Fi" is off',
  ]);
});
