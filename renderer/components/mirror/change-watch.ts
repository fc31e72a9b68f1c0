const [COLUMNS, ROWS, STATUS_BAR_ROWS] = [24, 48, 3];
const STILL_AFTER_MS = 400;
// More than a blinking cursor makes.
const [MIN_DIFFERENCE, MIN_CELLS] = [24, 3];

/** Detects when the video has settled on a new image. Encoders repeat frames, so packets alone do not show that. */
export class ChangeWatch {
  private readonly context = new OffscreenCanvas(COLUMNS, ROWS).getContext('2d', {
    willReadFrequently: true,
  });
  private last?: Uint8ClampedArray;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  moved(onChanged: (() => void) | undefined): void {
    this.stop();
    this.timer = setTimeout(() => this.hasChanged() && onChanged?.(), STILL_AFTER_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private hasChanged(): boolean {
    const { context, last } = this;
    if (!context) return false;
    context.imageSmoothingQuality = 'high';
    context.drawImage(this.canvas, 0, 0, COLUMNS, ROWS);
    this.last = context.getImageData(0, STATUS_BAR_ROWS, COLUMNS, ROWS - STATUS_BAR_ROWS).data;
    const differing = this.last.filter(
      (value, at) => at % 4 === 1 && Math.abs(value - (last?.[at] ?? value)) >= MIN_DIFFERENCE,
    );
    return differing.length >= MIN_CELLS;
  }
}
