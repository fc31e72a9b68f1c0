import type { SecretInfo } from '#shared/contract';
import { newError } from '#shared/errors';
import { SECRET_REFERENCE, secretsNamedIn } from '#shared/secret-references';
import { escapeRegExp } from '#shared/text';
import type { Environment } from '../system/processes';
import type { Keychain } from './keychain';
import type { Locks } from './locks';

const VARIABLE = 'TAPWARDEN_SECRET_';
/** A keychain cannot be listed, so it stores the names too. */
const NAMES_ACCOUNT = 'secret-names';
// A shorter secret, matched loosely, would be found in ordinary words.
const [MIN_LOOSE_LENGTH, MIN_PART_LENGTH] = [6, 4];

/** Replaces a field's value that is only a part of a secret. */
export const PART_OF_A_SECRET = '[part of a secret]';

/** Apps regroup digits and change case, and logs percent-encode. */
function spellingsOf(value: string): string {
  const bare = value.replace(/[\s-]/g, '');
  if (bare.length < MIN_LOOSE_LENGTH) return escapeRegExp(value);
  const exact = [
    value,
    encodeURIComponent(Buffer.from(value).toString()),
    JSON.stringify(value).slice(1, -1),
  ];
  const regrouped = [bare, bare.toLowerCase(), bare.toUpperCase()].map((spelling) =>
    Array.from(spelling, escapeRegExp).join('[\\s()-]{0,2}'),
  );
  return [...new Set([...exact.map(escapeRegExp), ...regrouped])].join('|');
}

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  return Array.from(part).every((character) => (at = whole.indexOf(character, at) + 1) > 0);
}

/** Turns `${secret.NAME}` into its value for the device, and values back into references for all else. */
export class Secrets {
  private readonly known = new Map<string, { value: string; place: SecretInfo['place'] }>();
  /** Every value that was seen, also one that has been replaced, with its name. */
  private readonly hidden = new Map<string, string>();
  private readonly typed = new Set<string>();
  private loading?: Promise<void>;
  private replaceSecrets = (text: string): string => text;

  constructor(
    env: Environment,
    private readonly keychain: Keychain,
    private readonly locks: Locks,
  ) {
    for (const [variable, value] of Object.entries(env)) {
      if (variable.startsWith(VARIABLE) && value)
        this.keep(variable.slice(VARIABLE.length), value, 'variable');
    }
  }

  get any(): boolean {
    return this.hidden.size > 0;
  }

  get anyTyped(): boolean {
    return this.typed.size > 0;
  }

  /** Reads the keychain, so that its secrets are masked before any is used. */
  load({ again = false } = {}): Promise<void> {
    if (again) this.loading = undefined;
    return (this.loading ??= this.readKeychain());
  }

  async list(): Promise<SecretInfo[]> {
    await this.load({ again: true });
    return [...this.known]
      .map(([name, { place }]) => ({ name, place }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  async save(name: string, value: string): Promise<void> {
    if (this.known.get(name)?.place === 'variable') {
      throw newError.USAGE(
        `${VARIABLE}${name} is set, and would be used instead.`,
        'Unset it, or choose another name.',
      );
    }
    await this.keychain.set(`secret:${name}`, value);
    await this.changeNames((names) => [...new Set([...names, name])]);
  }

  async delete(name: string): Promise<void> {
    await this.keychain.delete(`secret:${name}`);
    await this.changeNames((names) => names.filter((other) => other !== name));
  }

  /** Throws if the text names a secret that does not exist. */
  async reveal(text: string): Promise<string> {
    await this.load({ again: secretsNamedIn(text).some((name) => !this.known.has(name)) });
    return text.replace(SECRET_REFERENCE, (_, name: string) => {
      const secret = this.known.get(name);
      if (secret) return secret.value;
      const next = `Add it in Settings or with "tapwarden secrets set ${name}", or set ${VARIABLE}${name}.`;
      throw newError.SECRET_MISSING(`There is no secret named ${name}.`, next);
    });
  }

  /** As `reveal`, for text that is about to reach a field. */
  async revealToType(text: string): Promise<string> {
    const revealed = await this.reveal(text);
    for (const value of this.hidden.keys()) if (revealed.includes(value)) this.typed.add(value);
    return revealed;
  }

  /** Whether a field's text is what is left of a secret that was typed and cut short, or lost characters. */
  isPartOfOne(text: string): boolean {
    const fits = (value: string): boolean =>
      value.startsWith(text) || (text.length * 2 >= value.length && isSubsequence(text, value));
    return text.length >= MIN_PART_LENGTH && [...this.typed].some(fits);
  }

  /** Puts a reference in place of every secret that is known so far. */
  readonly mask = (text: string): string => this.replaceSecrets(text);

  /** Whether the text contains a secret, or a reference to one. */
  occurIn(text: string): boolean {
    return this.mask(text).includes('${secret.');
  }

  private async changeNames(change: (names: string[]) => string[]): Promise<void> {
    await this.locks.during('list of secrets', async () => {
      const names = change(await this.storedNames()).join();
      await (names ? this.keychain.set(NAMES_ACCOUNT, names) : this.keychain.delete(NAMES_ACCOUNT));
    });
    await this.load({ again: true });
  }

  private async storedNames(): Promise<string[]> {
    return (await this.keychain.get(NAMES_ACCOUNT))?.value.split(',') ?? [];
  }

  private async readKeychain(): Promise<void> {
    const names = await this.storedNames();
    const stored = await Promise.all(names.map((name) => this.keychain.get(`secret:${name}`)));
    for (const [name, { place }] of this.known) if (place !== 'variable') this.known.delete(name);
    names.forEach((name, position) => {
      const kept = stored[position];
      if (kept && !this.known.has(name)) this.keep(name, kept.value, kept.place);
    });
  }

  private keep(name: string, value: string, place: SecretInfo['place']): void {
    this.known.set(name, { value, place });
    this.hidden.set(value, name);
    const longestFirst = [...this.hidden].sort(([a], [b]) => b.length - a.length);
    // References match first and stay, so that masking twice changes nothing.
    const pattern = new RegExp(
      [SECRET_REFERENCE.source, ...longestFirst.map(([each]) => `(${spellingsOf(each)})`)].join('|'),
      'g',
    );
    this.replaceSecrets = (text) =>
      text.replace(pattern, (found, reference: string | undefined, ...groups: unknown[]) =>
        reference
          ? found
          : `\${secret.${longestFirst[groups.findIndex((group) => group !== undefined)]?.[1] ?? ''}}`,
      );
  }
}
