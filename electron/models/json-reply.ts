import { newError, TapwardenError } from '#shared/errors';
import { nestsDeeperThan } from '#shared/nesting';
import type { ToolCall } from './client';

const REASONING_TAG = /<(\/?)(?:think|thinking|thought|reasoning)>/gi;
/** JSON can be read deeper than it can be written again. */
const MAX_DEPTH = 100;

/** The one JSON object in a reply that has this key. */
export function objectWith(key: string, text: string): Record<string, unknown> {
  const bad = (message: string): TapwardenError =>
    newError.INVALID_ACTION(message, `Reply with exactly one JSON object that has "${key}".`);
  const answer = withoutReasoning(text);
  if (answer.trim() === '') throw bad('The reply was empty.');
  const candidates = objectsIn(answer)
    .map(({ object }) => object)
    .filter((object) => key in object);
  const [object] = candidates;
  if (!object) throw bad(`The reply contained no complete JSON object with "${key}".`);
  if (new Set(candidates.map((candidate) => JSON.stringify(candidate))).size > 1) {
    throw bad(`The reply contained ${candidates.length} answers.`);
  }
  return object;
}

/** A tool call's arguments. A tool that has none may be called with nothing. */
export function argumentsIn({ name, arguments: text }: ToolCall): Record<string, unknown> {
  const whole = text.trim() || '{}';
  const [found] = objectsIn(whole);
  if (found?.start === 0 && found.end === whole.length - 1) return found.object;
  throw newError.INVALID_ACTION(`The arguments of ${name} are not one JSON object.`, 'Call the tool again.');
}

/** An action that appears only in the model's reasoning must not run. Some chat templates open the tag themselves. */
export function withoutReasoning(text: string): string {
  const objects = objectsIn(text);
  // A tag inside the reply's own strings is text from the screen.
  const tags = [...text.matchAll(REASONING_TAG)].filter(
    ({ index }) => !objects.some(({ start, end }) => start < index && index < end),
  );
  const closing = tags.findLast(([, slash]) => slash);
  const from = closing ? closing.index + closing[0].length : 0;
  return text.slice(from, tags.find(({ index }) => index >= from)?.index);
}

interface FoundObject {
  object: Record<string, unknown>;
  start: number;
  end: number;
}

/** The outermost balanced `{…}` spans that are valid JSON. */
function objectsIn(text: string): FoundObject[] {
  const objects: FoundObject[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else if (character === '"') inString = false;
    } else if (character === '{') {
      if (depth++ === 0) start = at;
    } else if (depth > 0 && character === '"') {
      inString = true;
    } else if (depth > 0 && character === '}' && --depth === 0) {
      try {
        const object = JSON.parse(text.slice(start, at + 1)) as Record<string, unknown>;
        if (!nestsDeeperThan(MAX_DEPTH, object)) objects.push({ object, start, end: at });
      } catch {
        // Braces in prose.
      }
    }
  }
  return objects;
}
