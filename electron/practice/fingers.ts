import type { Point } from '#shared/geometry';

type FingerEvent = 'down' | 'move' | 'up' | 'cancel';

/** The pointers that are down. One pointer ends as a touch. Several are a gesture, which no practice app uses. */
export class Fingers {
  readonly down = new Map<number, Point>();
  private alone?: { from: Point; since: number };

  constructor(private readonly touch: (from: Point, to: Point, durationMs: number) => void) {}

  feel(event: FingerEvent, pointer: number, point: Point): void {
    const { down, alone } = this;
    if (event === 'down') {
      // A sender that was killed leaves its pointer down, and the next one begins a new gesture.
      if (down.has(pointer)) down.clear();
      this.alone = down.size === 0 ? { from: point, since: performance.now() } : undefined;
    }
    if (event === 'down' || (event === 'move' && down.has(pointer))) return void down.set(pointer, point);
    if (event === 'cancel') down.clear();
    const wasDown = down.delete(pointer);
    if (down.size === 0) this.alone = undefined;
    if (event === 'up' && wasDown && alone) this.touch(alone.from, point, performance.now() - alone.since);
  }
}
