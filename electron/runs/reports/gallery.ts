import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { FrameFiles } from '#shared/runs/events';
import { screenSchema } from '#shared/screen/model';
import { imageWorker } from '../../images/image-worker';
import { maskImage, maskScreen } from '../../masking/screens';
import { readJsonAttachment } from '../store/attachments';
import { DAMAGED_FILES, type ShareableRun } from './shareable-run';

/** For all of a report's screenshots. Base64 adds a third. */
const BUDGET_BYTES = 8e6;
/** Tried in turn until a screenshot fits its share. */
const QUALITIES = [
  { longSide: 1400, quality: 80 },
  { longSide: 960, quality: 70 },
  { longSide: 720, quality: 55 },
  { longSide: 480, quality: 45 },
];
/** Below this share, the best quality seldom fits and is not worth the time to try. */
const GENEROUS_BYTES = 100_000;
/** Screenshots are encoded on Node's pool of four threads, and a live run needs one for its files. */
const AT_ONCE = 3;

export interface GalleryImage {
  /** The class that shows it as a background. */
  className: string;
  /** The screen's, by which points and bounds are measured. */
  width: number;
  height: number;
}

/** Where a screenshot is, and the folder of each tree that it was taken with. */
interface Source {
  folder: string;
  trees: Map<string, string>;
}

/**
 * Each screenshot once, as a rule of the style sheet. A browser loads it only when an element that uses it
 * is about to be drawn, and needs no script for that.
 */
export class Gallery {
  readonly rules: string[] = [];
  private readonly images = new Map<string, GalleryImage>();
  private left = BUDGET_BYTES;

  constructor(private readonly owner: Pick<ShareableRun, 'secrets' | 'warnings'>) {}

  /** Each frame comes with the folder of its run. */
  async load(frames: [folder: string, frame: FrameFiles | undefined][], signal: AbortSignal): Promise<void> {
    const sources = new Map<string, Source>();
    for (const [folder, { image, tree = '' } = {} as Partial<FrameFiles>] of frames) {
      if (image === undefined) continue;
      const source = sources.get(image) ?? { folder, trees: new Map<string, string>() };
      sources.set(image, source);
      source.trees.set(tree, folder);
    }
    const waiting = [...sources];
    while (waiting.length > 0) {
      signal.throwIfAborted();
      const share = this.left / waiting.length;
      const adding = waiting.splice(0, AT_ONCE).map(([image, ofImage]) => this.add(image, ofImage, share));
      for (const { status } of await Promise.allSettled(adding))
        if (status === 'rejected') this.owner.warnings.add(DAMAGED_FILES);
    }
  }

  imageOf(frame: FrameFiles | undefined): GalleryImage | undefined {
    return this.images.get(frame?.image ?? '');
  }

  private async add(image: string, { folder, trees }: Source, share: number): Promise<void> {
    const { secrets } = this.owner;
    let png: Uint8Array = await readFile(path.join(folder, image));
    let size = { width: 0, height: 0 };
    for (const [tree, treeFolder] of trees) {
      const stored = await readJsonAttachment(treeFolder, tree, screenSchema);
      const screen = maskScreen(stored, secrets);
      if (screen !== stored) png = await maskImage(png, screen);
      size = { width: screen.width, height: screen.height };
    }
    const webp = Buffer.from(
      await imageWorker.call('shrunk', png, QUALITIES.slice(share < GENEROUS_BYTES ? 1 : 0), share),
    );
    this.left -= webp.length;
    const className = `p${this.rules.length}`;
    this.rules.push(`.${className}{background-image:url(data:image/webp;base64,${webp.toString('base64')})}`);
    this.images.set(image, { className, ...size });
  }
}
