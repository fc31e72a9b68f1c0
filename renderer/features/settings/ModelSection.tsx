import { type JSX, useState } from 'react';
import type { Setup } from '#shared/contract';
import { newError } from '#shared/errors';
import { providerDefaults, type ProviderName, providerNames, providers } from '#shared/providers';
import { endpointSchema, type Price } from '#shared/settings';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { Button } from '../../ui/Button';
import { Choice, Field, NumberField } from '../../ui/fields';
import type { Task } from '../../ui/task';
import type { Draft, SectionProps } from './draft';

const keyPlaces: Record<Setup['key'], string> = {
  none: 'Not needed by most local servers',
  keychain: 'Saved in the system keychain',
  memory: 'Kept until Tapwarden quits',
};
const presets = {
  other: 'Other',
  ...Object.fromEntries(providerNames.map((name) => [name, providers[name].title])),
} as Record<ProviderName | 'other', string>;
const priceParts: Record<keyof Price, string> = {
  input: 'Input, $ per million',
  cachedInput: 'Cached input',
  output: 'Output',
};

export function ModelSection({
  draft,
  change,
  setup,
  task,
  onForgetKey,
}: SectionProps & { setup: Setup; task: Task; onForgetKey: () => void }): JSX.Element {
  const { model, key, prices } = draft;
  const [listed, setListed] = useState<string[]>([]);
  const name = model.name.trim();
  const price = Object.hasOwn(prices, name) ? prices[name] : undefined;
  const changeModel = (part: Partial<Draft['model']>): void => change({ model: { ...model, ...part } });

  function endpoint(named: string): { model: Draft['model']; key: string } {
    if (endpointSchema.safeParse(model.baseUrl).success && named !== '')
      return { model: { ...model, name: named }, key };
    throw newError.USAGE(`Enter an http(s) address${named ? '' : ' and a model name'} first.`);
  }
  async function list(): Promise<string> {
    const models = await call('models.list', endpoint('any'));
    setListed(models);
    if (name === '' && models.length === 1) changeModel({ name: models[0] });
    return `The server has ${count(models.length, 'model')}. The name field now suggests them.`;
  }
  const test = async (): Promise<string> => call('models.test', endpoint(name));

  return (
    <div className="settings-grid">
      <p className="muted whole">
        A provider below, or any OpenAI-compatible endpoint. It receives your goal, the text on the screen
        and, with vision, screenshots. With no address, the literal planner runs. It is not a model, and
        follows plain steps.
      </p>
      {setup.modelFromVariables && (
        <p className="notice warn whole">
          Environment variables name {setup.planner.name}, and are used instead of this.
        </p>
      )}
      <Choice
        label="Provider"
        value={model.provider ?? 'other'}
        options={presets}
        onValue={(chosen) =>
          // A key that was typed for one provider must not go to the next.
          chosen === 'other'
            ? changeModel({ provider: undefined })
            : change({ key: '', model: { provider: chosen, baseUrl: providers[chosen].baseUrl, name: '' } })
        }
      />
      <div className="two">
        <Field
          label="Address"
          type="url"
          placeholder={
            (model.provider && providers[model.provider].addressExample) ?? 'https://api.openai.com/v1'
          }
          value={model.baseUrl}
          onValue={(text) => changeModel({ baseUrl: text })}
        />
      </div>
      <div className="inline whole">
        <Field
          label="API key"
          type="password"
          placeholder={keyPlaces[setup.key]}
          value={key}
          onValue={(text) => change({ key: text })}
        />
        {setup.key !== 'none' && <Button onClick={onForgetKey}>Remove key</Button>}
      </div>
      {setup.key === 'memory' && (
        <p className="notice warn whole">
          This system has no keychain, so the key stays in memory until Tapwarden quits. For a permanent key,
          set the model with environment variables.
        </p>
      )}
      <div className="inline whole">
        <Field
          label="Model name"
          list="models"
          value={model.name}
          onValue={(text) => changeModel({ name: text })}
        />
        <datalist id="models">
          {listed.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <Button disabled={task.busy} onClick={() => task.start('Asking the server…', list)}>
          List models
        </Button>
        <Button disabled={task.busy} onClick={() => task.start('Sending one small request…', test)}>
          Test connection
        </Button>
      </div>
      <div className="two">
        <Choice
          label="Vision"
          value={draft.vision}
          onValue={(vision) => change({ vision })}
          options={{
            off: 'Off',
            fallback: 'If few elements are found, or when stuck',
            always: 'Always',
          }}
        />
      </div>
      <NumberField
        key={model.provider}
        label="Context, in tokens"
        min={2048}
        placeholder={String(providerDefaults(model.provider).contextTokens ?? 32_768)}
        value={model.contextTokens}
        onValue={(contextTokens) => changeModel({ contextTokens })}
      />
      <Choice
        label="Reasoning effort"
        value={model.effort ?? 'default'}
        onValue={(effort) => changeModel({ effort: effort === 'default' ? undefined : effort })}
        options={{ default: 'Default', none: 'None', low: 'Low', medium: 'Medium', high: 'High' }}
      />
      <Choice
        label="Prompt"
        value={model.prompt ?? 'default'}
        onValue={(prompt) => changeModel({ prompt: prompt === 'default' ? undefined : prompt })}
        options={{ default: 'Default', full: 'Full, with tools', short: 'Short' }}
      />
      <Field
        label="Stronger model"
        list="models"
        placeholder="None"
        title="It reviews results, and takes over a turn when the first model is stuck"
        value={model.strongerModel ?? ''}
        onValue={(text) => changeModel({ strongerModel: text.trim() || undefined })}
      />
      {Object.entries(priceParts).map(([part, label]) => (
        <NumberField
          key={part + name}
          label={label}
          min={0}
          step="any"
          disabled={name === ''}
          placeholder={part === 'cachedInput' ? 'Same as input' : 'Unknown'}
          value={price?.[part as keyof Price]}
          onValue={(rate) => change({ prices: { ...prices, [name]: { ...price, [part]: rate } } })}
        />
      ))}
    </div>
  );
}
