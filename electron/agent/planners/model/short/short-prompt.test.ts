import { describe, expect, it } from 'vitest';
import { dumpOf, label } from '../../../../../testing/screens';
import { rig } from '../../../../../testing/rig';
import { indexOf } from '../../../../../testing/scripted-model';

const env = { TAPWARDEN_PROMPT: 'short' };
const done = { action: 'done', reason: 'Finished' };
const tap = (text) => ({ action: 'tap', text });
const formsIn = ({ body }) =>
  body.response_format.json_schema.schema.anyOf.map(({ properties }) => properties);
const formOf = (request, name) => formsIn(request).find(({ action }) => action.const === name);
const otherActions = (request) => formsIn(request).at(-1).action.enum;

describe('the replies that a small model may give', () => {
  it('leave out a tap that had no effect, until the screen changes', async () => {
    const { run, model, device } = await rig({
      replies: [(prompt) => ({ action: 'tap', index: indexOf(prompt, 'Settings') }), tap('Display'), done],
      env,
    });
    device.open('com.android.settings');
    await run('Go');
    const title = indexOf(model.requests[0].prompt, 'Settings');
    expect(model.requests.map((request) => formOf(request, 'tap').index.enum.includes(title))).toEqual([
      true,
      false,
      true,
    ]);
  });

  it('limit the length of every explanation, also in the review', async () => {
    const { run, model } = await rig({ replies: [tap('Contacts'), done], env });
    await run('Go');
    const { reason } = model.reviews[0].body.response_format.json_schema.schema.properties;
    const texts = [...formsIn(model.requests[1]).map(({ think }) => think), reason];
    expect(texts.map(({ maxLength }) => maxLength)).toEqual([300, 300, 300, 300]);
  });

  it('leave out typing with no field, and a search that has just failed', async () => {
    const { run, model } = await rig({
      replies: [tap('Contacts'), { action: 'find_and_tap', query: 'Nobody at all' }, done],
      env,
    });
    await run('Go');
    const [home, contacts, searched] = model.requests;
    expect([formOf(home, 'type'), otherActions(home).includes('type')]).toEqual([undefined, false]);
    expect(formOf(contacts, 'type').index.enum).toEqual([indexOf(contacts.prompt, 'Search contacts')]);
    expect([contacts, searched].map((request) => otherActions(request).includes('find_and_tap'))).toEqual([
      true,
      false,
    ]);
  });
});

it('the steps say which page opened, and which row went away through another page', async () => {
  const { run, model } = await rig({
    replies: [tap('Contacts'), tap('Bank'), tap('Delete'), tap('Delete'), done],
    env,
  });
  await run('Go');
  expect(model.requests.at(-1).prompt).toMatch(/\n2\. .*The page is now "Bank"[^]*\n4\. .*Gone: [^\n]*"Bank/);
});

it('a short context loses examples before it loses text of the screen', async () => {
  const { run, model, device } = await rig({
    replies: [done],
    env: { ...env, TAPWARDEN_CONTEXT_TOKENS: '4096' },
  });
  const examples = () => model.requests.at(-1).body.messages[0].content.match(/^Goal: /gm).length;
  await run('Go');
  const all = examples();
  const rows = Array.from({ length: 70 }, (_, row) => label(`Row ${row} ${'word '.repeat(10)}`, row * 30));
  device.answer(/^uiautomator/, dumpOf(...rows));
  await run('Go', { vision: 'off' });
  expect(examples()).toBeLessThan(all);
  expect(model.requests.at(-1).prompt.match(/"Row \d+/g)).toHaveLength(70);
});
