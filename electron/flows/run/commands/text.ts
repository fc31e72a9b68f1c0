import { MAX_TYPED_TEXT_LENGTH } from '#shared/actions/text-actions';
import { newError, TapwardenError } from '#shared/errors';
import { formatSelector } from '#shared/flows/selector';
import { focusedField, takesKeys } from '#shared/screen/find';
import { isOnlyPixels } from '#shared/screen/model';
import { originalOf } from '#shared/screen/originals';
import { wordsOn } from '#shared/selectors/screen-patterns';
import { quoted } from '#shared/text';
import { Thread } from '../../../system/thread';
import { type CommandContext, type CommandHandlers, CommandResult } from '../command-context';
import type { jobs } from '../random.thread';

async function input(
  text: string,
  { actions, waitMs, step, isOptional, mistyped }: CommandContext,
): Promise<CommandResult | undefined> {
  if (text === '') return new CommandResult('skipped', 'There is nothing to type.');
  if (text.length > MAX_TYPED_TEXT_LENGTH)
    throw newError.INVALID_FLOW(
      `The text is longer than ${MAX_TYPED_TEXT_LENGTH} characters.`,
      'Type it in parts.',
    );
  if (actions.screen.keyboard.length === 0 && !isOnlyPixels(actions.screen))
    await actions.until(
      (screen) => screen.keyboard.length > 0 || focusedField(screen) !== undefined || takesKeys(screen),
      waitMs,
    );
  try {
    await actions.act({ action: 'type', text });
    return undefined;
  } catch (error) {
    if (!(error instanceof TapwardenError)) throw error;
    if (error.code === 'NO_FIELD')
      throw new TapwardenError(error.code, error.message, 'Tap the field first.');
    if (error.code !== 'TEXT_NOT_TYPED' || isOptional) throw error;
    // A test may type what a field is meant to refuse, and then asserts the field's value.
    mistyped.add(step, error, actions.screen.nodes[focusedField(actions.screen)?.node ?? -1]);
    return new CommandResult('warned', error.message);
  }
}

/** Its word lists are slow to load. */
const inventor = new Thread<typeof jobs>('random');

const random =
  (kind: keyof typeof jobs) =>
  async (args: object, performance: CommandContext): Promise<unknown> => {
    const text = await inventor.call(kind, (args as { length?: number }).length ?? 8);
    // Not every device can be sent more than ASCII.
    return input(text.normalize('NFD').replace(/[^ -~]/g, ''), performance);
  };

export const textCommands: CommandHandlers<
  | 'inputText'
  | 'eraseText'
  | 'copyTextFrom'
  | 'setClipboard'
  | 'pasteText'
  | `inputRandom${'Text' | 'Number' | 'Email' | 'PersonName' | 'CityName' | 'CountryName' | 'ColorName'}`
> = {
  inputText: ({ text }, performance) => input(text, performance),
  eraseText: async ({ charactersToErase: times = 50 }, { actions }) => {
    const { length = 0 } = focusedField(actions.screen)?.value ?? {};
    // The cursor may be in the middle, and Delete alone would leave what follows it.
    if (length > 0 && length <= times) return actions.act({ action: 'clear' });
    return times > 0 && actions.act({ action: 'press', key: 'delete', times });
  },
  copyTextFrom: async (selector, { actions, variables, waitMs, mistyped }) => {
    const node = await actions.find(selector, waitMs);
    const [[shown = ''], [text = '']] = [wordsOn(node), wordsOn(originalOf(node))];
    if (shown !== text && variables.reachesNetwork)
      throw newError.DENIED(
        `${formatSelector(selector)} shows a secret, which a script could send to an allowed host.`,
        'Assert the text instead, or allow no host for this flow.',
      );
    variables.copiedText = text;
    mistyped.copied(node);
    return new CommandResult('passed', `Copied ${quoted(shown)}.`);
  },
  setClipboard: ({ text }, { variables }) => Promise.resolve((variables.copiedText = text)),
  pasteText: (_, performance) => input(performance.variables.copiedText ?? '', performance),
  inputRandomText: random('text'),
  inputRandomNumber: random('number'),
  inputRandomEmail: random('email'),
  inputRandomPersonName: random('person'),
  inputRandomCityName: random('city'),
  inputRandomCountryName: random('country'),
  inputRandomColorName: random('colour'),
};
