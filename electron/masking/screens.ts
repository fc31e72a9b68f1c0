import type { Bounds } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import { type Screen, screenBounds, type UiNode } from '#shared/screen/model';
import { originalOf, originals } from '#shared/screen/originals';
import { imageWorker } from '../images/image-worker';
import { PART_OF_A_SECRET, type Secrets } from '../storage/secrets';
import { maskCredentials } from './credentials';

const REFERENCE_START = '${secret.';

/** The screen as the device shows it. */
export function unmasked(screen: Screen): Screen {
  if (!screen.nodes.some((node) => originals.has(node))) return screen;
  const nodes = screen.nodes.map(originalOf);
  return { ...screen, nodes, elements: buildElements(nodes, screenBounds(screen)) };
}

/** The screen with references in place of any secret that it shows. */
export function maskScreen(screen: Screen, secrets: Secrets): Screen {
  if (!secrets.any) return screen;
  const mask = secrets.mask;
  const nodes = screen.nodes.map((node) => {
    const [whole, description, hint] = [mask(node.text), mask(node.description), mask(node.hint)];
    const isPart = node.flags.includes('editable') && whole !== hint && secrets.isPartOfOne(whole);
    const text = isPart ? PART_OF_A_SECRET : whole;
    const same = text === node.text && description === node.description && hint === node.hint;
    if (same) return node;
    const masked = { ...node, text, description, hint };
    originals.set(masked, originalOf(node));
    return masked;
  });
  // A form may put what was typed into the address.
  const address = screen.url === undefined ? {} : { url: mask(screen.url) };
  if (nodes.every((node, position) => node === screen.nodes[position])) return { ...screen, ...address };
  return { ...screen, ...address, nodes, elements: buildElements(nodes, screenBounds(screen)) };
}

/** An app that logs a field at each key writes every beginning of a secret. */
export function maskLogText(text: string, secrets: Secrets): string {
  const masked = maskCredentials(secrets.mask(text));
  if (!secrets.anyTyped) return masked;
  return masked.replace(/\$\{secret\.\w+\}|[^\s"'=:,()[\]{}]+/g, (word) =>
    secrets.isPartOfOne(word) ? PART_OF_A_SECRET : word,
  );
}

const isMaskedNode = ({ text, description, hint }: UiNode): boolean =>
  text === PART_OF_A_SECRET || (text + description + hint).includes(REFERENCE_START);

/** Takes a masked screen. */
export const showsSecret = (screen: Screen): boolean => screen.nodes.some(isMaskedNode);

/** Masks the nodes of a masked screen that showed a secret. */
export async function maskImage(png: Uint8Array, screen: Screen): Promise<Uint8Array> {
  const areas: Bounds[] = screen.nodes.filter(isMaskedNode).map(({ bounds }) => bounds);
  if (areas.length === 0) return png;
  const { width, height, keyboard } = screen;
  // A keyboard repeats what was typed among its suggestions.
  return imageWorker.call('masked', png, [...areas, ...keyboard], { width, height });
}
