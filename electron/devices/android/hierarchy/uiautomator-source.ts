import { TapwardenError } from '#shared/errors';
import type { ScreenRead } from '../../device';
import type { Shell } from '../adb/shell';
import { Screenshots } from '../features/screenshots';
import { NotIdleCache } from './not-idle-cache';
import type { HierarchySource } from './source';
import { IDLE_WAIT_MS, notIdle, Uiautomator } from './uiautomator';
import type { WindowedReader, Tree } from './windowed-reader';

export class UiautomatorSource implements HierarchySource {
  readonly route = { name: 'uiautomator' };
  private readonly uiautomator: Uiautomator;
  private readonly notIdle: NotIdleCache;

  constructor(
    shell: Shell,
    private readonly reader: WindowedReader,
  ) {
    this.uiautomator = new Uiautomator(shell);
    this.notIdle = new NotIdleCache(shell, new Screenshots(shell));
  }

  connect(): Promise<void> {
    return Promise.resolve();
  }

  read(signal: AbortSignal): Promise<ScreenRead> {
    return this.reader.read(this.tree(signal), { isQuick: false }, signal);
  }

  private async tree(signal: AbortSignal): Promise<Tree> {
    if (await this.notIdle.stillMoves(signal)) throw notIdle();
    const { nodes, rotation, ms } = await this.uiautomator.dump(signal).catch(async (error: unknown) => {
      if (error instanceof TapwardenError && error.code === 'UI_NOT_IDLE') await this.notIdle.note(signal);
      throw error;
    });
    // A dump that came back sooner than uiautomator's own idle wait cannot have waited.
    return {
      nodes,
      rotation,
      idleMs: ms >= IDLE_WAIT_MS ? IDLE_WAIT_MS : 0,
      withPopUps: () => this.uiautomator.withPopUps(nodes, signal),
    };
  }
}
