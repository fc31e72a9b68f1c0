import { centreOf, type Point } from '../geometry';
import type { Element, Screen } from '../screen/model';
import { oneLine, shorten } from '../text';
import { namesOf } from './selector-generator';

/** What an element looked like. It is kept in a comment beside its step, where a repair finds it. */
export interface ElementFingerprint {
  role: string;
  label: string;
  /** Shares of the screen, from 0 to 100. */
  place: Point;
}

export function fingerprintOf(element: Element, { width, height }: Screen): ElementFingerprint {
  const { x, y } = centreOf(element.bounds);
  const label = shorten(oneLine(namesOf(element)[0] ?? element.caption ?? ''), 40);
  return {
    role: element.role,
    label,
    place: { x: Math.round((x * 100) / width), y: Math.round((y * 100) / height) },
  };
}

export const formatFingerprint = ({ role, label, place }: ElementFingerprint): string =>
  `${role} "${label}" at ${place.x}%,${place.y}%`;

const COMMENT = /# (\w+) "(.*)" at (\d+)%,(\d+)%/;

/** A line of a flow, with its fingerprint replaced if it has one. */
export const withFingerprint = (line: string, fingerprint: ElementFingerprint): string =>
  line.replace(COMMENT, () => `# ${formatFingerprint(fingerprint)}`);

export function fingerprintIn(text: string): ElementFingerprint | undefined {
  const [, role, label = '', x, y] = COMMENT.exec(text) ?? [];
  return role === undefined ? undefined : { role, label, place: { x: Number(x), y: Number(y) } };
}
