import { z } from 'zod';
import { newError } from '#shared/errors';
import type { Bounds } from '#shared/geometry';
import { shaped, unless } from './client';
import type { Session } from './remote-session';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const elementSchema = z.object({ [ELEMENT]: z.string() });
const rectSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const GONE = ['no such element', 'stale element reference'];

const pathOf = (element: z.infer<typeof elementSchema>): string =>
  `element/${encodeURIComponent(element[ELEMENT])}`;

/** `path` is that of an element, or `window`. */
export async function rectOf(session: Session, path: string, signal: AbortSignal): Promise<Bounds> {
  const { x, y, width, height } = shaped(rectSchema, await session.get(`${path}/rect`, signal));
  return [x, y, x + width, y + height];
}

/** The path of the element that has the keyboard focus. */
async function activeElement(session: Session, signal: AbortSignal): Promise<string | undefined> {
  const found = await session.get('element/active', signal).catch(unless(...GONE));
  return found ? pathOf(shaped(elementSchema, found)) : undefined;
}

export async function activeField(session: Session, signal: AbortSignal): Promise<string> {
  const path = await activeElement(session, signal);
  if (path !== undefined) return path;
  throw newError.NO_FIELD('No field has the focus. Nothing was typed.', 'Tap the field first.');
}

export async function activeRect(session: Session, signal: AbortSignal): Promise<Bounds | undefined> {
  const path = await activeElement(session, signal);
  return path === undefined ? undefined : rectOf(session, path, signal).catch(unless(...GONE));
}

export async function activeText(session: Session, signal: AbortSignal): Promise<string | undefined> {
  const path = await activeElement(session, signal);
  return (
    path && shaped(z.string().optional(), await session.get(`${path}/text`, signal).catch(unless(...GONE)))
  );
}

/** The paths of the elements of a class. */
export async function elementsOfClass(
  session: Session,
  name: string,
  signal: AbortSignal,
): Promise<string[]> {
  const found = await session.post('elements', { using: 'class name', value: name }, signal);
  return shaped(z.array(elementSchema), found).map(pathOf);
}
