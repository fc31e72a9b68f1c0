import type { Backend } from '#shared/devices';
import type { ScreenRead, ReadOptions } from '../../device';

/** One way to read the screen. Every source gives the same elements for the same screen. */
export interface HierarchySource {
  /** Its name and limits while it can be used. Otherwise it has no name, and says why. */
  readonly route: Partial<Backend>;
  /** Finds out whether it can be used, without reading the screen. */
  connect?(signal: AbortSignal, options?: ReadOptions): Promise<void>;
  /** Undefined if it cannot read this screen, so that the next source is asked. */
  read(signal: AbortSignal, options?: ReadOptions): Promise<ScreenRead | undefined>;
}
