import type { PixelDifference } from '../../../shared/compare/screens';
import type { Frame } from '../../../shared/screen/model';
import { imageWorker } from '../../images/image-worker';

/** Where two screenshots differ, apart from what changes by itself. `draw` adds the picture of it. */
export const pixelDifference = (a: Frame, b: Frame, { draw = false } = {}): Promise<PixelDifference> =>
  imageWorker.call('pixelDifference', a, b, draw);
