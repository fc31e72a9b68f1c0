import { newError, TapwardenError } from '#shared/errors';
import { nestsDeeperThan } from '#shared/nesting';

const THINKING_ENDS = '</think>';
/** JSON can be read deeper than it can be written again. */
const MAX_DEPTH = 100;

/** The one JSON object in a reply that has this key. */
export function objectWith(key: string, text: string): Record<string, unknown> {
  const bad = (message: string): TapwardenError =>
    newError.INVALID_ACTION(message, `Reply with exactly one JSON object that has "${key}".`);
  const answer = withoutThinking(text);
  if (answer.trim() === '') throw bad('The reply was empty.');
  const candidates = objectsIn(answer).filter((object) => key in object);
  const [object] = candidates;
  if (!object) throw bad(`The reply contained no complete JSON object with "${key}".`);
  if (new Set(candidates.map((candidate) => JSON.stringify(candidate))).size > 1) {
    throw bad(`The reply contained ${candidates.length} answers.`);
  }
  return object;
}

/** An action that appears only in the model's reasoning must not run. Some chat templates open the tag themselves. */
function withoutThinking(text: string): string {
  const opens = /^\s*<think>/.test(text);
  const end = text.indexOf(THINKING_ENDS);
  if (end < 0) return opens ? '' : text;
  // A tag that only occurs inside the reply's own strings is text from the screen.
  const quotedTags = JSON.stringify(objectsIn(text)).split(THINKING_ENDS).length;
  const isQuoted = !opens && quotedTags === text.split(THINKING_ENDS).length;
  return isQuoted ? text : text.slice(end + THINKING_ENDS.length);
}

/** The outermost balanced `{…}` spans that are valid JSON. */
function objectsIn(text: string): Record<string, unknown>[] {
  const objects: Record<string, unknown>[] = [];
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
        if (!nestsDeeperThan(MAX_DEPTH, object)) objects.push(object);
      } catch {
        // Braces in prose.
      }
    }
  }
  return objects;
}
