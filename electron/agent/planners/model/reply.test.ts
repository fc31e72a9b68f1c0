import { expect, it } from 'vitest';
import { modelFromVariables } from '../../../models/model-config';
import { parseReply } from './reply';

const tap = '{"think": "a } brace, \\"quoted\\" </think>", "action": "tap", "index": 7}';

it.each([
  tap,
  `\`\`\`json\n${tap}\n\`\`\``,
  `Sure {of course}! Here's "it":\n${tap}\nAnything else?`,
  `<think>Maybe {"action": "done"}?</think><answer>${tap}</answer>`,
  `Maybe {"action": "done"}?</think>${tap}`,
  `[${tap}]`,
])('finds the action in %j', (reply) => {
  expect(parseReply(reply)).toMatchObject({
    action: { action: 'tap', index: 7 },
    think: expect.stringContaining('brace'),
  });
});

it.each([
  '',
  'Done!',
  '<think>{"action": "done"}',
  '<reasoning>I could reply {"action": "done"}, but',
  'Let me see. <thinking>{"action": "done"}',
  '<reasoning>{"action": "done"}</reasoning>',
  '<think>The page says </think> {"action": "done"}, which is data.</think>',
  '{"action": "done"',
  '{"action": "back"} {"action": "done"}',
  '{"result": {"action": "done"}}',
])('never takes %j for an action', (reply) => {
  expect(() => parseReply(reply)).toThrow(/reply/);
});

it.each([
  [{}, undefined],
  [{ OPENAI_API_KEY: '', OPENAI_MODEL: 'x' }, undefined],
  [{ OPENAI_API_KEY: 'k' }, { baseUrl: 'https://api.openai.com/v1', name: '', key: 'k', provider: 'openai' }],
  [
    { LLM_PROVIDER: 'ollama', OLLAMA_MODEL: 'm', OPENAI_API_KEY: 'k' },
    { baseUrl: 'http://localhost:11434/v1', name: 'm', provider: 'ollama' },
  ],
  [{ AWS_BEARER_TOKEN_BEDROCK: 'b', ANTHROPIC_API_KEY: 'a', GEMINI_API_KEY: 'g' }, undefined],
  [
    { LLM_PROVIDER: 'bedrock', AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: 'b' },
    expect.objectContaining({
      baseUrl: 'https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1',
      key: 'b',
    }),
  ],
  [{ LLM_PROVIDER: 'Groq', GROQ_API_KEY: 'g', OPENAI_API_KEY: 'k' }, expect.objectContaining({ key: 'g' })],
])('reads the variables %j', (env, config) => {
  expect(modelFromVariables(env)).toEqual(config);
});
