import { isDeepStrictEqual } from 'node:util';
import type { GoalRequest, Setup } from '#shared/contract';
import { errorInfoOf, newError } from '#shared/errors';
import { providerDefaults } from '#shared/providers';
import { type Settings, settingsSchema } from '#shared/settings';
import { type AgentConfig, agentConfigFrom } from '../agent/config';
import type { PlannerFactory } from '../agent/planner';
import { literalPlanner } from '../agent/planners/literal/literal-planner';
import { modelPlanner } from '../agent/planners/model/model-planner';
import { type ModelConfig, modelFromVariables } from '../models/model-config';
import type { Keychain, StoredSecret } from '../storage/keychain';
import type { SettingsFile } from '../storage/settings-file';
import type { Environment } from '../system/processes';

/** A key is stored under its server, so that changing the address never sends it to another server. */
const keyAccount = (baseUrl: string): string => `model:${new URL(baseUrl).origin}`;

function merged(base: Settings, edited: Settings, stored: Settings): Settings {
  const names = Object.keys(settingsSchema.shape) as (keyof Settings)[];
  const changed = names.filter((name) => !isDeepStrictEqual(edited[name], base[name]));
  const disputed = changed.find((name) =>
    [base, edited].every((each) => !isDeepStrictEqual(each[name], stored[name])),
  );
  if (disputed)
    throw newError.FILE_CHANGED(
      `The setting "${disputed}" has been changed elsewhere since you opened the Settings. Nothing was saved.`,
      'Reload the window, and make your change again.',
    );
  return { ...stored, ...Object.fromEntries(changed.map((name) => [name, edited[name]])) };
}

/** Settings, variables and the keychain, read together. */
export class Preferences {
  onSaved?: (settings: Settings) => void;

  constructor(
    private readonly file: SettingsFile,
    private readonly keychain: Keychain,
    private readonly env: Environment,
  ) {}

  settings(): Promise<Settings> {
    return this.file.read();
  }

  async agentConfig(): Promise<AgentConfig> {
    return agentConfigFrom(this.env, await this.settings());
  }

  async model(): Promise<ModelConfig | undefined> {
    const { model } = await this.settings();
    return modelFromVariables(this.env) ?? (model && this.withKey(model));
  }

  /** A model with the key that is given, else the one saved for its server. */
  async withKey(model: ModelConfig, key?: string): Promise<ModelConfig> {
    return { ...model, key: key?.trim() || (await this.keychain.get(keyAccount(model.baseUrl)))?.value };
  }

  async planner(
    asked: Pick<GoalRequest, 'model' | 'vision' | 'maxCost' | 'maxTokens'> = {},
  ): Promise<PlannerFactory> {
    const [settings, agentConfig, model] = await Promise.all([
      this.settings(),
      this.agentConfig(),
      this.model(),
    ]);
    if (!model && asked.model === undefined) return literalPlanner;
    if (!model) {
      const next = 'Set OPENAI_BASE_URL or OPENAI_API_KEY, or choose an endpoint in Settings.';
      throw newError.USAGE(`No endpoint is set up for the model ${asked.model ?? ''}.`, next);
    }
    const {
      model: name = model.name,
      vision = agentConfig.vision,
      maxCost = settings.maxCost,
      maxTokens = settings.maxTokens,
    } = asked;
    const defaults = providerDefaults(model.provider);
    const given = agentConfig.model;
    const named = (each: string): ModelConfig => ({
      ...model,
      name: each,
      price: new Map(Object.entries(settings.prices)).get(each),
      contextTokens: given.contextTokens ?? model.contextTokens ?? defaults.contextTokens,
      effort: given.effort ?? model.effort,
      prompt: given.prompt ?? model.prompt,
    });
    const strongerName = given.strongerModel ?? model.strongerModel;
    const [usual, stronger] = [named(name), strongerName === undefined ? undefined : named(strongerName)];
    const choice = modelPlanner({ usual, stronger }, { ...agentConfig, vision }, { maxCost, maxTokens });
    const unpriced = [usual, stronger].find((each) => each && !each.price);
    if (maxCost === undefined || !unpriced || defaults.reportsCost) return choice;
    const next = 'Enter its price in Settings (0 for a model of your own), or cap the tokens instead.';
    return {
      ...choice,
      configError: newError.USAGE(
        `The cost cannot be capped, because the price of ${unpriced.name} is unknown.`,
        next,
      ),
    };
  }

  /** Never fails, so that the window can open and say what is wrong. */
  async setup(): Promise<Setup> {
    const setup: Setup = {
      settings: settingsSchema.parse({}),
      planner: literalPlanner.info,
      modelFromVariables: false,
      key: 'none',
    };
    try {
      setup.settings = await this.settings();
      const { model } = setup.settings;
      if (model) setup.key = (await this.keychain.get(keyAccount(model.baseUrl)))?.place ?? 'none';
      setup.modelFromVariables = modelFromVariables(this.env) !== undefined;
      const { info, configError } = await this.planner();
      Object.assign(setup, { planner: info, problem: configError?.problem });
    } catch (error) {
      setup.problem = errorInfoOf(error);
    }
    return setup;
  }

  /** `base` is what the settings were when the editing began. What has been saved elsewhere since is kept. */
  async save(edited: Settings, key: string | undefined, base?: Settings): Promise<void> {
    const stored = base && (await this.settings().catch(() => undefined));
    const settings = base && stored ? merged(base, edited, stored) : edited;
    await this.file.write(settings);
    this.onSaved?.(settings);
    if (settings.model && key !== undefined) await this.saveKey(settings.model.baseUrl, key);
  }

  /** An empty key forgets the saved one. Returns where it is kept. */
  async saveKey(baseUrl: string, key: string): Promise<StoredSecret['place'] | undefined> {
    const account = keyAccount(baseUrl);
    await (key.trim() === '' ? this.keychain.delete(account) : this.keychain.set(account, key.trim()));
    return (await this.keychain.get(account))?.place;
  }
}
