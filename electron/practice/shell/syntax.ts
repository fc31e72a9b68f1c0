/** A stretch of a word. Quoted stretches are neither split nor expanded further. */
export type Part = { quoted: boolean } & ({ text: string } | { variable: string } | { script: string });
export type Word = Part[];

export interface Command {
  /** The operator before it; `;` for the first. */
  after: string;
  words: Word[];
  redirects: { operator: string; target: Word }[];
}

export class ShellSyntaxError extends Error {}

/** Splits a command line as mksh does. It knows lists, pipes and redirections, but no compound commands. */
export function parseScript(script: string): Command[] {
  return new Scanner(script).commands();
}

class Scanner {
  private at = 0;

  constructor(private readonly source: string) {}

  commands(): Command[] {
    const commands: Command[] = [];
    let command: Command = { after: ';', words: [], redirects: [] };
    for (;;) {
      this.take(/(?:[ \t]|\\\n)*(?:#[^\n]*)?/y);
      const isEmpty = command.words.length + command.redirects.length === 0;
      const redirect = this.take(/\d?(?:>>|>&|>|<)/y);
      const operator = redirect === undefined ? this.take(/&&|\|\||[;&|\n]|$/y) : undefined;
      if (redirect !== undefined) {
        this.take(/[ \t]*/y);
        command.redirects.push({ operator: redirect, target: this.word() });
      } else if (operator === undefined) {
        command.words.push(this.word());
      } else if (!isEmpty) {
        commands.push(command);
        if (operator === '') return commands;
        command = { after: operator === '\n' || operator === '&' ? ';' : operator, words: [], redirects: [] };
      } else if (operator === '' && command.after === ';') {
        return commands;
      } else if (operator !== '\n') {
        throw new ShellSyntaxError(`unexpected '${operator || 'end of file'}'`);
      }
    }
  }

  private word(): Word {
    const parts: Word = [];
    for (let next = this.peek(); next !== '' && !' \t\n;&|<>()'.includes(next); next = this.peek()) {
      if (this.take(/\\\n/y) !== undefined) continue;
      if (next === "'")
        parts.push({ text: this.need(/'[^']*'/y, 'no closing quote').slice(1, -1), quoted: true });
      else if (this.take(/\$?"/y) !== undefined) parts.push(...this.doubleQuoted());
      else if (next === '\\') parts.push({ text: this.need(/\\[^]?/uy, '').slice(1) || '\\', quoted: true });
      else parts.push(this.expansion(false) ?? { text: this.need(/[^]/uy, ''), quoted: false });
    }
    if (parts.length === 0) throw new ShellSyntaxError(`unexpected '${this.peek() || 'newline'}'`);
    return parts;
  }

  private doubleQuoted(): Part[] {
    const parts: Part[] = [{ text: '', quoted: true }];
    while (this.take(/"/y) === undefined) {
      const escaped = this.take(/\\[$`"\\\n]/y)
        ?.slice(1)
        .replace('\n', '');
      const expansion = escaped === undefined ? this.expansion(true) : undefined;
      parts.push(expansion ?? { text: escaped ?? this.need(/[^]/uy, 'no closing quote'), quoted: true });
    }
    return parts;
  }

  private expansion(quoted: boolean): Part | undefined {
    const variable = this.take(/\$(?:[A-Za-z_]\w*|[\d?#$!@*-]|\{\w+\})/y);
    if (variable !== undefined) return { variable: variable.replace(/^\$\{?|\}$/g, ''), quoted };
    if (this.peek() === '`')
      return { script: this.need(/`[^`]*`/y, 'no closing quote').slice(1, -1), quoted };
    if (this.take(/\$\{/y) !== undefined) throw new ShellSyntaxError('bad substitution');
    if (this.take(/\$\(/y) === undefined) return undefined;
    return { script: this.need(/(?:'[^']*'|"[^"]*"|[^()'"])*\)/y, "unmatched '('").slice(0, -1), quoted };
  }

  private peek(): string {
    return this.source.charAt(this.at);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source)?.[0];
    this.at += match?.length ?? 0;
    return match;
  }

  private need(pattern: RegExp, issue: string): string {
    const match = this.take(pattern);
    if (match === undefined) throw new ShellSyntaxError(issue);
    return match;
  }
}
