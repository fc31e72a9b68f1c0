import { newError } from '#shared/errors';
import type { ModelCommand } from '#shared/flows/commands';
import { deviceLocked } from '#shared/screen/model';
import { count, quoted } from '#shared/text';
import type { ModelHelpers } from '../../../actions/prepare';
import { imageWorker } from '../../../images/image-worker';
import { type CommandContext, type CommandHandlers, CommandResult } from '../command-context';
import { checkFailed } from './assertions';

/** The model, and the screenshot for it, which has its secrets covered. */
async function prepare({
  session,
  vision,
}: CommandContext): Promise<{ model: ModelHelpers; jpeg: Uint8Array }> {
  const { helpers: model } = session;
  if (!model)
    throw newError.NO_MODEL(
      'This step needs a model that accepts images, and this run has none.',
      'Set one up in Settings, or use assertVisible or copyTextFrom.',
    );
  if (vision === 'off')
    throw newError.MODEL_NO_VISION(
      'This step sends a screenshot to the model, and vision is turned off.',
      'Turn it on in Settings, or with VISION_MODE=fallback.',
    );
  // An assertion may be about an absence, which a late reaction of the app would disprove.
  await session.waitForReaction();
  const { screen, image } = await session.observe();
  if (screen.locked) throw deviceLocked();
  // A window that blocks screenshots is black, and a model would find no defect in that.
  if (!image || screen.secure)
    throw newError.SCREENSHOT_FAILED(
      'The device gave no screenshot of this screen.',
      'Check its elements instead.',
    );
  return { model, jpeg: (await imageWorker.call('jpegForModel', image)).jpeg };
}

/** Every report shows these messages, so each says that it is a model's, and why. */
export const judgementCommands: CommandHandlers<ModelCommand> = {
  assertWithAI: async (args, context) => {
    const { model, jpeg } = await prepare(context);
    const assertion = context.session.secrets.mask(args.assertion);
    const { verdict, reason } = await model.judge(assertion, jpeg, context.signal);
    if (verdict === 'unclear')
      throw newError.MODEL_BAD_REPLY(
        `The model could not judge ${quoted(assertion)}: ${reason}`,
        'Assert something that one screenshot can show.',
      );
    context.markAsJudged();
    const message = `A model judged ${quoted(assertion)} to be ${verdict === 'holds' ? 'true' : 'false'}: ${reason}`;
    if (verdict === 'fails') throw checkFailed(message);
    return new CommandResult('passed', message);
  },
  assertNoDefectsWithAI: async (_, context) => {
    const { model, jpeg } = await prepare(context);
    const { defects, reason } = await model.findDefects(jpeg, context.signal);
    context.markAsJudged();
    if (defects.length > 0)
      throw checkFailed(
        `A model judged the screen to have ${count(defects.length, 'defect')}: ${defects.join('; ')}`,
      );
    return new CommandResult('passed', `A model judged the screen to have no defects: ${reason}`);
  },
  extractTextWithAI: async ({ query: written, outputVariable = 'aiOutput' }, context) => {
    const { session, variables, signal } = context;
    const { model, jpeg } = await prepare(context);
    const query = session.secrets.mask(written);
    const { text, reason } = await model.extractText(query, jpeg, signal);
    const isFound = text.trim() !== '';
    context.markAsJudged();
    // After an optional step that found nothing, an earlier text must not pass for this one.
    variables.set(outputVariable, isFound ? text : undefined);
    if (!isFound) throw newError.TARGET_NOT_FOUND(`A model found no text for ${quoted(query)}: ${reason}`);
    return new CommandResult('passed', `A model read ${quoted(text)} for ${quoted(query)}: ${reason}`);
  },
};
