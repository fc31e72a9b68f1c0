import type { Bounds } from '#shared/geometry';
import { FRAGMENT_CLASS, type UiNode } from '#shared/screen/model';
import { oneLine } from '#shared/text';

interface Piece {
  text: string;
  /** Of its node. A space has none. */
  position?: number;
}

const unionOf = (all: Bounds[]): Bounds =>
  [Math.min, Math.min, Math.max, Math.max].map((pick, side) =>
    pick(...all.map((each) => each[side] ?? 0)),
  ) as Bounds;

function controlsAround({ parent }: UiNode, nodes: UiNode[]): UiNode[] {
  const controls: UiNode[] = [];
  for (let above = nodes[parent ?? -1]; above; above = nodes[above.parent ?? -1])
    if (above.flags.includes('clickable')) controls.push(above);
  return controls;
}

/** Joins the texts that inline tags have split, because a person reads them as one sentence. */
export class TextRuns {
  private readonly runs: { block: number; pieces: Piece[] }[] = [];
  private isOpen = false;

  add(block: number, piece: Piece): void {
    const last = this.runs.at(-1);
    if (this.isOpen && last?.block === block) last.pieces.push(piece);
    else this.runs.push({ block, pieces: [piece] });
    this.isOpen = true;
  }

  end(): void {
    this.isOpen = false;
  }

  /** The first plain text becomes the whole. The others, and a copy of it, stay for selectors to match. */
  join(nodes: UiNode[]): void {
    for (const { block, pieces } of this.runs) {
      const parts = pieces.flatMap(({ position }) => nodes[position ?? -1] ?? []);
      // A control within the sentence keeps its own text. One around the whole sentence gets the whole.
      const [around = [], ...others] = parts.map((part) => controlsAround(part, nodes));
      const shared = around.filter((control) => others.every((each) => each.includes(control))).length;
      const plain = parts.filter(
        (part) => part.className === 'StaticText' && controlsAround(part, nodes).length === shared,
      );
      const [first] = plain;
      if (!first || parts.length < 2) continue;
      const copy = { ...first, className: FRAGMENT_CLASS };
      for (const node of plain.slice(1)) node.className = FRAGMENT_CLASS;
      first.text = oneLine(pieces.map(({ text }) => text).join(''));
      first.bounds = unionOf(parts.map(({ bounds }) => bounds));
      first.ref = block;
      nodes.push(copy);
    }
  }
}
