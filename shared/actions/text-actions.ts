import { z } from 'zod';
import { quoted } from '../text';
import { define, id, index, name, noArgs, point } from './definition';

export const MAX_TYPED_TEXT_LENGTH = 10_000;

const field = z.object({ index, id, ...point });
const text = z.string().min(1).max(MAX_TYPED_TEXT_LENGTH);

export const textActions = {
  type: define({
    description: 'Type at the end of the field named by index, id, or x and y; else at the cursor',
    descriptionWithoutTree: 'Type one line at the cursor',
    args: z.object({
      text: text.describe('what to type'),
      ...field.shape,
      clear: z.boolean().optional().describe("replace the field's text"),
    }),
    targetKind: 'field',
    risk: 'none',
    aliases: ['input_text', 'type_cjk'],
    positional: [['text']],
    format: ({ text, clear }, target) =>
      clear ? `Set ${target} to ${quoted(text)}` : `Type ${quoted(text)} into ${target}`,
  }),
  clear: define({
    description: 'Empty a field, named as for type',
    descriptionWithoutTree: 'Empty the field that has the cursor, of up to 64 characters',
    args: field,
    targetKind: 'field',
    risk: 'none',
    aliases: ['clear_field'],
    format: (_, target) => `Clear ${target}`,
  }),
  select_all: define({
    description: 'Select all the text of a field, named as for type',
    descriptionWithoutTree: 'Press Ctrl+A',
    args: field,
    targetKind: 'field',
    risk: 'none',
    format: (_, target) => `Select all in ${target}`,
  }),
  paste: define({
    description: 'Paste the clipboard into a field, named as for type',
    descriptionWithoutTree: 'Press Ctrl+V',
    args: field,
    requires: ['clipboard'],
    targetKind: 'field',
    risk: 'none',
    format: (_, target) => `Paste into ${target}`,
  }),
  edit_text: define({
    description: "Let the model rewrite a field's text, following an instruction",
    args: z.object({ instruction: name.describe('such as "make it more polite"'), ...field.shape }),
    requires: ['tree'],
    targetKind: 'field',
    risk: 'none',
    needs: 'model',
    positional: [['instruction']],
    format: ({ instruction }, target) => `Rewrite ${target}: ${quoted(instruction)}`,
  }),
  clipboard_get: define({
    description: "Read the device's clipboard",
    args: noArgs,
    requires: ['clipboard'],
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    needs: 'clipboard',
    format: () => 'Read the clipboard',
  }),
  clipboard_set: define({
    description: "Put text on the device's clipboard",
    args: z.object({ text: z.string().max(MAX_TYPED_TEXT_LENGTH).describe('the text') }),
    requires: ['clipboard'],
    targetKind: 'device',
    risk: 'none',
    needs: 'clipboard',
    positional: [['text']],
    format: ({ text }) => `Put ${quoted(text)} on the clipboard`,
  }),
  copy_visible_text: define({
    description: 'Copy the text on the screen to the clipboard',
    args: z.object({ query: name.optional().describe('copy only the labels that contain this') }),
    requires: ['tree', 'clipboard'],
    targetKind: 'window',
    onlyReads: true,
    risk: 'none',
    needs: 'clipboard',
    argAliases: { text: 'query' },
    positional: [['query']],
    format: ({ query }) => `Copy ${query ? `the text with ${quoted(query)}` : 'the text on the screen'}`,
  }),
};
