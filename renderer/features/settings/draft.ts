import { issuesOf, newError, TapwardenError } from '#shared/errors';
import { type Price, type Settings, settingsSchema } from '#shared/settings';

type Model = NonNullable<Settings['model']>;

/** Settings while they are being edited, when a model or a price may be half filled in. */
export interface Draft extends Omit<Settings, 'model' | 'prices' | 'maxSteps' | 'reconnectSeconds'> {
  model: Model;
  prices: Record<string, Partial<Price>>;
  maxSteps?: number;
  reconnectSeconds?: number;
  /** Empty keeps the saved key. */
  key: string;
}

export interface SectionProps {
  draft: Draft;
  change: (change: Partial<Draft>) => void;
}

export const draftOf = (settings: Settings): Draft => ({
  ...settings,
  model: settings.model ?? { baseUrl: '', name: '' },
  key: '',
});

const invalid = (message: string): TapwardenError => newError.INVALID_SETTINGS(message, 'Nothing was saved.');

export function settingsOf({ model, prices, ...others }: Draft): Settings {
  const rest: Partial<Draft> = others;
  delete rest.key;
  const priced = Object.entries(prices).filter(
    ([, { input, cachedInput, output }]) => (input ?? cachedInput ?? output) !== undefined,
  );
  const hasModel = (model.baseUrl + model.name).trim() !== '';
  const { data, error } = settingsSchema.safeParse({
    ...rest,
    model: hasModel ? model : undefined,
    prices: Object.fromEntries(priced),
  });
  if (data) return data;
  const [part, detail] = error.issues[0]?.path ?? [];
  if (part === 'model' && detail !== 'contextTokens')
    throw invalid('A model needs both an http(s) address and a name.');
  if (part === 'prices') throw invalid(`The price of ${String(detail)} needs both input and output.`);
  if (part === 'rules') throw invalid(`Rule ${Number(detail) + 1} needs an action, an app or a label.`);
  if (part === 'keepDays')
    throw invalid('The days to keep a run must be a whole number from 1 to 36,500, or empty.');
  throw invalid(`A setting is not valid (${issuesOf(error)}).`);
}
