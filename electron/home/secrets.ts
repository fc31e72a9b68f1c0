import { TapwardenError } from '../../shared/errors';
import { escapeRegExp } from '../../shared/words';
import type { Environment } from './data-folder';
import type { Keychain } from './keychain';

const REFERENCE = /\$\{secret\.(\w+)\}/g;
const VARIABLE = 'TAPWARDEN_SECRET_';

/** Turns `${secret.NAME}` into its value for the device, and values back into references for all else. */
export class Secrets {
  private readonly values = new Map<string, string>();

  constructor(
    env: Environment,
    private readonly keychain: Pick<Keychain, 'get'>,
  ) {
    for (const [variable, value] of Object.entries(env)) {
      if (variable.startsWith(VARIABLE) && value) this.values.set(variable.slice(VARIABLE.length), value);
    }
  }

  get any(): boolean {
    return this.values.size > 0;
  }

  async reveal(text: string): Promise<string> {
    for (const [, name = ''] of text.matchAll(REFERENCE)) {
      const value = this.values.get(name) ?? (await this.keychain.get(`secret:${name}`))?.value;
      if (value === undefined) {
        const next = `Set the variable ${VARIABLE}${name}.`;
        throw new TapwardenError('SECRET_MISSING', `There is no secret named ${name}.`, next);
      }
      this.values.set(name, value);
    }
    return text.replace(REFERENCE, (_, name: string) => this.values.get(name) ?? '');
  }

  /** A function that hides every secret known so far. */
  concealer(): (text: string) => string {
    if (!this.any) return (text) => text;
    const names = new Map([...this.values].map(([name, value]) => [value, name]));
    const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
    // References match first and stay, so that concealing twice changes nothing.
    const pattern = new RegExp([REFERENCE.source, ...longestFirst].join('|'), 'g');
    return (text) =>
      text.replace(pattern, (found) => (names.has(found) ? `\${secret.${names.get(found) ?? ''}}` : found));
  }
}
