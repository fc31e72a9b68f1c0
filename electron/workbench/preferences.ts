import type { Setup } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';
import { type Settings, settingsSchema } from '../../shared/settings';
import { literalPlanner } from '../agent/literal/literal-planner';
import { type ModelConfig, modelFromVariables } from '../agent/model/model-config';
import { modelPlanner } from '../agent/model/model-planner';
import type { PlannerChoice } from '../agent/planner';
import type { Environment } from '../home/data-folder';
import type { Keychain } from '../home/keychain';
import type { SettingsFile } from '../home/settings-file';

/** A key is filed under its server, so that changing the address never sends it somewhere else. */
const keyAccount = (baseUrl: string): string => `model:${new URL(baseUrl).origin}`;

/** Settings, variables and the keychain, read together. */
export class Preferences {
  constructor(
    private readonly file: SettingsFile,
    private readonly keychain: Keychain,
    private readonly env: Environment,
  ) {}

  settings(): Promise<Settings> {
    return this.file.read();
  }

  async planner(modelName?: string): Promise<PlannerChoice> {
    const model = modelFromVariables(this.env) ?? (await this.savedModel());
    if (model) return modelPlanner({ ...model, name: modelName ?? model.name });
    if (modelName === undefined) return literalPlanner;
    const next = 'Set OPENAI_BASE_URL or OPENAI_API_KEY, or choose an endpoint in Settings.';
    throw new TapwardenError('USAGE', `No endpoint is set up for the model ${modelName}.`, next);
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
      setup.planner = (await this.planner()).info;
    } catch (error) {
      setup.problem = TapwardenError.from(error).problem;
    }
    return setup;
  }

  async save(settings: Settings, key: string | undefined): Promise<void> {
    await this.file.write(settings);
    if (!settings.model || key === undefined) return;
    const account = keyAccount(settings.model.baseUrl);
    await (key.trim() === '' ? this.keychain.delete(account) : this.keychain.set(account, key.trim()));
  }

  private async savedModel(): Promise<ModelConfig | undefined> {
    const { model } = await this.settings();
    return model && { ...model, key: (await this.keychain.get(keyAccount(model.baseUrl)))?.value };
  }
}
