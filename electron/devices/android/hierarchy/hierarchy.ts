import { setMaxListeners } from 'node:events';
import type { Backend } from '#shared/devices';
import type { ReadOptions, ScreenRead } from '../../device';
import type { Shell } from '../adb/shell';
import type { SnapshotHelper } from '../helper/helper';
import type { PortalAccess } from '../portal/access';
import { HelperSource } from './helper-source';
import { PortalSource } from './portal-source';
import type { HierarchySource } from './source';
import { Uiautomator } from './uiautomator';
import type { WindowManager } from './window-manager';
import { WindowedReader } from './windowed-reader';

/** Reads the screen from the first source that can: the snapshot helper, the Portal, uiautomator. */
export class Hierarchy {
  readonly helper: HelperSource;
  readonly portal: PortalSource;
  readonly uiautomator: Uiautomator;
  /** The Portal leaves out views that are not important for accessibility, which a test may name by their id. */
  needsAllViews = false;
  /** The source that was chosen or read last. */
  private current?: HierarchySource;

  constructor(
    shell: Shell,
    parts: { helper: SnapshotHelper; portal: PortalAccess; windowManager: WindowManager },
    notify: (text: string) => void,
  ) {
    const reader = new WindowedReader(shell, parts.windowManager);
    this.helper = new HelperSource(shell, parts.helper, parts.windowManager, notify);
    this.portal = new PortalSource(parts.portal, reader);
    this.uiautomator = new Uiautomator(shell, reader);
  }

  get isConnected(): boolean {
    return this.current !== undefined;
  }

  get omitsViews(): boolean {
    return this.current === this.portal;
  }

  /** Whether a screen's `window` is the window manager's name for it. */
  get namesWindows(): boolean {
    return this.current !== this.helper;
  }

  /** The source in use, with the reasons why no better one is. */
  get route(): Backend {
    const backends = this.sources.map(({ route }) => route);
    const tried = backends.slice(0, backends.findIndex(({ name }) => name) + 1);
    const fallback = tried.flatMap((route) => route.fallback ?? []).join(' ');
    return {
      name: tried.at(-1)?.name ?? '',
      ...(fallback && { fallback, fix: tried.find(({ fix }) => fix)?.fix }),
    };
  }

  async connect(signal: AbortSignal, options?: ReadOptions): Promise<void> {
    for (const source of this.sources) {
      await source.connect?.(signal, options);
      if (!source.route.name) continue;
      this.current = source;
      return;
    }
  }

  async read(signal: AbortSignal, options?: ReadOptions): Promise<ScreenRead> {
    // Several requests at once listen to it, which Node would warn of as a leak.
    setMaxListeners(0, signal);
    for (const source of this.sources) {
      const reading = await source.read(signal, options);
      if (!reading) continue;
      this.current = source;
      if (source !== this.helper) this.helper.replacedBy(reading.screen);
      return reading;
    }
    throw new Error('uiautomator always gives a reading.');
  }

  private get sources(): HierarchySource[] {
    return [this.helper, ...(this.needsAllViews ? [] : [this.portal]), this.uiautomator];
  }
}
