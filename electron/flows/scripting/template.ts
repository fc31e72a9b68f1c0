import { isValues } from '#shared/flows/values';

type Piece = string | { expression: string };

const SECRET = /^secret\.\w+$/;

/** Splits text at its `${…}`. `\${` is a plain `${`, and a secret's reference stays for the gate to reveal. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (let start; (start = text.indexOf('${', at)) >= 0;) {
    if (text[start - 1] === '\\') {
      pieces.push(text.slice(at, start - 1), '${');
      at = start + 2;
      continue;
    }
    const end = closingBrace(text, start + 2);
    if (end === undefined) break;
    const expression = text.slice(start + 2, end).trim();
    pieces.push(text.slice(at, start), SECRET.test(expression) ? `\${${expression}}` : { expression });
    at = end + 1;
  }
  return [...pieces, text.slice(at)];
}

function closingBrace(text: string, from: number): number | undefined {
  // An escaped quote opens no string, or each would be followed to the end of its line.
  const tokens = /\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{}]/g;
  tokens.lastIndex = from;
  for (let depth = 1, token; (token = tokens.exec(text));) {
    if (token[0] === '{') depth++;
    if (token[0] === '}' && --depth === 0) return token.index;
  }
  return undefined;
}

export function expressionsIn(value: unknown): string[] {
  if (typeof value === 'string')
    return piecesOf(value).flatMap((piece) => (typeof piece === 'string' ? [] : piece.expression));
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(expressionsIn) : [];
}

/** The value with its expressions evaluated, one after another. What they give is never evaluated again. */
export async function filledIn<Value>(
  value: Value,
  evaluate: (expression: string) => Promise<string>,
): Promise<Value> {
  if (typeof value === 'string') {
    let text = '';
    for (const piece of piecesOf(value))
      text += typeof piece === 'string' ? piece : await evaluate(piece.expression);
    return text as Value;
  }
  if (!isValues(value) && !Array.isArray(value)) return value;
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) entries.push([key, await filledIn(inner, evaluate)]);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value;
}

/** Maestro's reading of a condition's text. */
export const isTrue = (text: string): boolean =>
  !/^(false|undefined|null|NaN)$/i.test(text.trim()) && Number(text) !== 0;
