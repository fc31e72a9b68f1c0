import { newError } from '#shared/errors';
import { readable, type Screen } from '#shared/screen/model';
import { comparable, count, quoted } from '#shared/text';
import { requireFeature } from '../devices/device';
import { type Executors, resultMessage, resultOutput } from './executor';
import { focus, isPassword, sameField } from './fields';
import { moveToEnd } from './typing';

export const clipboardExecutors = {
  select_all: async (_, context) => {
    await focus(context);
    await context.device.input.pressChord({ held: ['ctrl'], key: 'A' }, context.signal);
    return resultMessage('Ctrl+A was sent. A selection does not show among the elements.');
  },

  paste: async (action, context) => {
    const field = await focus(context);
    await moveToEnd(action, field, context);
    await context.device.clipboard?.beforePaste?.(context.signal);
    await context.device.input.pressKeys(['PASTE'], context.signal);
    const changed = (after: Screen): boolean => !field || sameField(field, after)?.value !== field.value;
    return {
      ready: changed,
      confirm: (after) => {
        const now = sameField(field, after);
        if (!now || isPassword(now)) return 'Pasted. The field could not be read back.';
        if (changed(after)) return `The field now contains ${quoted(now.value ?? '')}.`;
        throw newError.TEXT_NOT_TYPED(
          'The field did not change.',
          'The clipboard may be empty, or the field may forbid pasting.',
        );
      },
    };
  },

  clipboard_get: async (_, { device, signal }) => {
    const text = await requireFeature(device, 'clipboard').read(signal);
    if (text) return resultOutput(text, { text });
    return { output: { text, data: { text } }, ...resultMessage('The clipboard contains no text.') };
  },

  clipboard_set: async ({ text }, { device, secrets, signal }) => {
    if (secrets.occurIn(text)) {
      throw newError.TEXT_UNSUPPORTED(
        'A secret is never put on the clipboard, because the clipboard may store it.',
        'Type it into the field instead.',
      );
    }
    await requireFeature(device, 'clipboard').write(text, signal);
    return resultMessage('The text is on the clipboard.');
  },

  copy_visible_text: async ({ query = '' }, { screen, device, signal }) => {
    const texts = readable(screen)
      .elements.filter((element) => !isPassword(element))
      .flatMap(({ texts: own, value }) => (value === undefined ? own : value || []))
      .filter((text) => comparable(text).includes(comparable(query)));
    if (texts.length === 0) {
      throw newError.TARGET_NOT_FOUND(
        `The screen shows no text${query && ` with ${quoted(query)}`}.`,
        'Scroll to it first.',
      );
    }
    const text = texts.join('\n');
    await requireFeature(device, 'clipboard').write(text, signal);
    return {
      output: { text: `${text}\n`, diagnostics: `Copied ${count(texts.length, 'text')}.`, data: { texts } },
    };
  },
} satisfies Partial<Executors>;
