import { z } from 'zod';
import { quoted } from '../text';
import { define, duration, name, noArgs } from './definition';

/** Several steps in one, and the planner's own bookkeeping. */
export const skills = {
  read_screen: define({
    description: 'Scroll to the end of the page, and return all its text',
    args: noArgs,
    requires: ['tree'],
    targetKind: 'window',
    onlyReads: true,
    risk: 'none',
    format: () => 'Read the whole page',
  }),
  find_and_tap: define({
    description: 'Scroll until an element with this label shows, and tap it',
    args: z.object({ query: name.describe('label of the element') }),
    requires: ['tree'],
    targetKind: 'window',
    // Its target is not known beforehand, so it stops short of one that is risky.
    risk: 'none',
    argAliases: { text: 'query' },
    positional: [['query']],
    format: ({ query }) => `Find ${quoted(query)} and tap it`,
  }),
  wait_for_content: define({
    description: 'Wait until this text shows, or without one until any new text does',
    args: z.object({
      text: name.optional().describe('what to wait for'),
      duration_ms: duration.optional().describe('at most; default: 15000'),
    }),
    requires: ['tree'],
    targetKind: 'nothing',
    onlyReads: true,
    risk: 'none',
    argAliases: { query: 'text' },
    positional: [['text']],
    format: ({ text }) => `Wait for ${text ? quoted(text) : 'new content'}`,
  }),
  submit_message: define({
    description: 'Tap the Send or Submit button',
    args: noArgs,
    requires: ['tree'],
    targetKind: 'pointer',
    risk: { always: 'Sends something', rule: 'sending' },
    format: (_, target) => `Send by tapping ${target}`,
  }),
  compose_email: define({
    description: 'Open a draft in the mail app, without sending it',
    args: z.object({
      to: name.describe('the address'),
      subject: name.optional().describe('the subject line'),
      text: z.string().max(4000).optional().describe('the body'),
    }),
    requires: ['apps'],
    targetKind: 'nothing',
    risk: 'none',
    argAliases: { query: 'to' },
    positional: [['to']],
    format: ({ to }) => `Draft an email to ${to}`,
  }),
  remember: define({
    description: 'Note a fact for later steps; the last 30 are kept',
    args: z.object({ text: name.describe('the fact') }),
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    argAliases: { information: 'text' },
    format: ({ text }) => `Remember ${quoted(text)}`,
  }),
  wait: define({
    description: 'Wait for something to load',
    args: z.object({ duration_ms: duration.optional().describe('default: 2000') }),
    targetKind: 'nothing',
    onlyReads: true,
    risk: 'none',
    positional: [['duration_ms']],
    format: ({ duration_ms = 2000 }) => `Wait ${duration_ms / 1000} s`,
  }),
  ask_user: define({
    description: 'Ask the engineer for what only they can give or do, such as a one-time code',
    args: z.object({ question: name.describe('what you need') }),
    targetKind: 'device',
    risk: 'none',
    needs: 'person',
    argAliases: { text: 'question' },
    format: ({ question }) => `Ask for help: ${quoted(question)}`,
  }),
  done: define({
    description: 'End the run: success true if the goal is reached, false if it cannot be',
    args: z.object({
      success: z.boolean().optional().describe('default: true'),
      reason: z.string().optional().describe('the evidence for it'),
    }),
    targetKind: 'nothing',
    risk: 'none',
    aliases: ['complete'],
    format: ({ success }) => (success === false ? 'Give up' : 'Finish'),
  }),
};
