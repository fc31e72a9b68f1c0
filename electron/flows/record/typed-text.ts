import type { Line } from '#shared/flows/yaml-writer';
import { asLiteral } from '#shared/selectors/literals';

/** Keys that were typed and deleted in a row, merged into one `inputText`. */
export class TypedText {
  readonly line: Line = { command: 'inputText' };
  private typed = '';

  get text(): string {
    return this.typed;
  }

  add(text: string): void {
    this.set(this.typed + text);
  }

  /** A password that is typed key by key is named once. */
  addSecret(name: string): void {
    const reference = `\${secret.${name}}`;
    if (!this.typed.endsWith(reference)) this.add(reference);
  }

  /** False if there is nothing of its own to delete. A correction within a secret leaves its name as it is. */
  deleteLast(): boolean {
    if (this.typed === '') return false;
    if (!/\$\{secret\.\w+\}$/.test(this.typed)) this.set(this.typed.replace(/.$/su, ''));
    return true;
  }

  private set(text: string): void {
    this.typed = text;
    this.line.value = asLiteral(text);
  }
}
