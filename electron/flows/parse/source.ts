import {
  type Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { revisionOf } from '#shared/flows/line-statuses';
import type { FlowDiagnostic } from '#shared/flows/reports';
import { quoted } from '#shared/text';

const DEEPEST = 60;
/** Aliases count as often as they are used, so that a small file cannot expand without limit. */
const MAX_VALUES = 100_000;

const pastings: [RegExp, string][] = [
  [/^```/m, 'Remove the lines with ```'],
  [/^[ -]*(\w+:)?\u00a0/m, 'There is a no-break space where a normal space is needed. Type the space again'],
  [/^ *\/\//m, 'A comment cannot start with //'],
];

export class FlowSyntaxError extends Error {
  constructor(readonly fault: FlowDiagnostic) {
    super(fault.message);
  }
}

/** A YAML or JSON file that knows the line of each of its values. Every scalar is read as text. */
export class Source {
  readonly documents: unknown[];
  readonly revision: number;
  private readonly lines = new LineCounter();
  private readonly aliased = new Map<Alias, Node | undefined>();

  /** Throws a `FlowSyntaxError`. */
  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.revision = revisionOf(text);
    const documents = parseAllDocuments(text, {
      schema: 'failsafe',
      lineCounter: this.lines,
      prettyErrors: false,
      uniqueKeys: false,
    });
    const [error] = documents.flatMap(({ errors }) => errors);
    if (error) throw new FlowSyntaxError(this.diagnosticOf(error));
    const anchors = new Map<string, Node>();
    for (const document of documents) {
      visit(document, (_key, node, above) => {
        if (above.length > DEEPEST * 2)
          this.refuse(node, `It nests deeper than ${DEEPEST} levels. Move a part into a file of its own.`);
        if (isAlias(node)) this.aliased.set(node, anchors.get(node.source));
        else if (isNode(node) && node.anchor) anchors.set(node.anchor, node);
      });
    }
    // Read once here, so that nothing later meets a value that cannot be read.
    const budget = { values: MAX_VALUES };
    this.documents = documents
      .map(({ contents }) => contents)
      .filter((node) => this.unfold(node, 0, budget) !== null);
  }

  /** Text, null, and lists and maps of them. */
  valueOf(node: unknown): unknown {
    return this.unfold(node, 0, { values: MAX_VALUES });
  }

  resolve(node: unknown): unknown {
    if (!isAlias(node)) return node;
    return (
      this.aliased.get(node) ??
      this.refuse(node, `There is no anchor &${node.source} above this. If it is text, put it in quotes.`)
    );
  }

  at(node: unknown, ...path: PropertyKey[]): unknown {
    return path.reduce((parent, key) => {
      const inner = this.resolve(parent);
      return isMap(inner) || isSeq(inner) ? inner.get(key, true) : undefined;
    }, node);
  }

  /** The line of what is at a path, or of as much of the path as there is. */
  lineOf(node: unknown, path: PropertyKey[] = []): number {
    for (let depth = path.length; depth > 0; depth--) {
      const parent = this.resolve(this.at(node, ...path.slice(0, depth - 1)));
      const key = isMap(parent) && parent.items.find((pair) => String(pair.key) === path[depth - 1])?.key;
      const found = key || this.at(parent, path[depth - 1] ?? '');
      if (found) return this.lineOf(found);
    }
    return isNode(node) && node.range ? this.lineAt(node.range[0]) : 1;
  }

  lastLineOf(node: unknown): number {
    const end = isNode(node) ? (node.range?.[1] ?? 0) : 0;
    return this.lineAt(Math.max(0, end - (this.text[end - 1] === '\n' ? 1 : 0)));
  }

  lineAt(offset: number): number {
    return Math.max(1, this.lines.linePos(offset).line);
  }

  refuse(node: unknown, message: string, path: PropertyKey[] = []): never {
    throw new FlowSyntaxError({ file: this.file, line: this.lineOf(node, path), message });
  }

  /** For text that was pasted from a page or a chat, the parser's own error is misleading. */
  private diagnosticOf({ code, message, pos }: YAMLError): FlowDiagnostic {
    const { file, text } = this;
    const kind = this.isJson ? 'JSON' : 'YAML';
    const [cause = message, at = pos[0]] =
      pastings
        .map(([pattern, why]) => [why, text.search(pattern)] as const)
        .find(([, found]) => found >= 0) ?? [];
    const why = code === 'RESOURCE_EXHAUSTION' ? `It nests deeper than ${DEEPEST} levels` : cause;
    return { file, line: this.lineAt(at), message: `This is not valid ${kind}. ${why}.` };
  }

  private get isJson(): boolean {
    return /\.json$/i.test(this.file);
  }

  private unfold(given: unknown, depth: number, budget: { values: number }): unknown {
    if (--budget.values < 0 || depth > DEEPEST)
      this.refuse(
        given,
        `It expands to more than ${MAX_VALUES} values or ${DEEPEST} levels. Use runFlow in place of aliases.`,
      );
    const node = this.resolve(given);
    if (isSeq(node)) return node.items.map((item) => this.unfold(item, depth + 1, budget));
    if (isScalar(node)) {
      const text = typeof node.value === 'string' ? node.value : '';
      if (node.type !== 'PLAIN') return text;
      if (/^(“[^“”]*”|‘.*’)$/.test(text))
        this.refuse(
          node,
          `Curly quotes are not YAML quotes, and would be part of the text ${text}. Use straight quotes. If the curly quotes belong to the text, put straight quotes around them.`,
        );
      return text === '' || (this.isJson && text === 'null') ? null : text;
    }
    if (!isMap(node)) return null;
    const [merged, own] = [new Map<string, unknown>(), new Map<string, unknown>()];
    for (const pair of node.items) {
      const key = this.unfold(pair.key, depth + 1, budget);
      const value = this.unfold(pair.value, depth + 1, budget);
      if (typeof key !== 'string')
        this.refuse(node, 'A name is missing before a colon. If this is text, put it in quotes.');
      if (own.has(key)) this.refuse(pair.key, `${quoted(key)} is given twice. Remove one.`);
      if (key !== '<<') own.set(key, value);
      else
        for (const entry of [value]
          .flat()
          .reverse()
          .flatMap((map) => Object.entries(map ?? {})))
          merged.set(...entry);
    }
    return Object.fromEntries([...merged, ...own]);
  }
}
