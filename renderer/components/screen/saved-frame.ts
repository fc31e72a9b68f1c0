import type { ErrorInfo } from '#shared/errors';
import { lruCache } from '#shared/lru';
import type { FrameFiles } from '#shared/runs/events';
import type { Frame } from '#shared/screen/model';
import { call } from '../../api/client';
import { useLoaded } from '../../ui/loaded';
import { bitmapOf } from './Bitmap';

type DecodedFrame = Frame & { bitmap?: ImageBitmap };

export interface SavedFrame {
  frame?: DecodedFrame;
  problem?: ErrorInfo;
  current: boolean;
}

// One step's screen after is the next one's screen before.
const frames = lruCache<DecodedFrame>(12);

const keyOf = (run: string, { tree, image }: FrameFiles): string => [run, tree, image].join();

export const loadFrame = (run: string, files: FrameFiles): Promise<DecodedFrame> =>
  frames(keyOf(run, files), async () => {
    const { screen, image } = await call('runs.frame', { run, files });
    // A damaged screenshot leaves the tree to be inspected.
    const bitmap = image && (await bitmapOf(image, innerHeight * devicePixelRatio).catch(() => undefined));
    return { screen, image: bitmap && image, bitmap };
  });

export function useSavedFrame(run: string | undefined, files: FrameFiles | undefined): SavedFrame {
  const wanted = run !== undefined && files ? ([run, files] as const) : undefined;
  const { value, problem, current } = useLoaded(
    wanted && keyOf(...wanted),
    async () => wanted && loadFrame(...wanted),
  );
  return { frame: value, problem, current };
}
