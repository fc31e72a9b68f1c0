import { createCanvas, Path2D, type SKRSContext2D } from '@napi-rs/canvas';
import { type Bounds, centreOf, heightOf, overlaps, type Point, widthOf } from '#shared/geometry';
import { bundledFont } from '../../system/font';
import { unfilteredPng } from '../video/png';
import { type Icon, icons } from './icons';
import type { Colour, Display, Look, View } from './view';

export interface Scene {
  /** Bottom first. A `dimmed` window darkens those below it. Empty while the screen is off. */
  windows: { view: View; dimmed?: boolean }[];
  display: Display;
  dark: boolean;
  time: string;
}

export interface Picture {
  /** Its pixels, as RGBA. */
  data(): Buffer;
  encode(format: 'png'): Promise<Buffer>;
}

const palettes: Record<'light' | 'dark', Record<Colour, string>> = {
  light: {
    page: '#f8f9fe',
    card: '#ffffff',
    text: '#1a1c20',
    muted: '#646973',
    accent: '#2b5cc4',
    onAccent: '#ffffff',
    tint: '#e0e6f5',
    danger: '#ba1a1a',
    white: '#ffffff',
  },
  dark: {
    page: '#111318',
    card: '#33363e',
    text: '#e3e4ea',
    muted: '#a2a7b3',
    accent: '#aec6ff',
    onAccent: '#002e6a',
    tint: '#22262f',
    danger: '#ffb4ab',
    white: '#ffffff',
  },
};

export function draw(
  { windows, display, dark, time }: Scene,
  size: Pick<Display, 'width' | 'height'> = display,
): Picture {
  const canvas = createCanvas(size.width, size.height);
  const context = canvas.getContext('2d');
  context.scale(size.width / display.width, size.height / display.height);
  const screen: Bounds = [0, 0, display.width, display.height];
  const painter = new Painter(context, palettes[dark ? 'dark' : 'light']);
  painter.box(screen, '#000');
  for (const { view, dimmed } of windows) {
    if (dimmed) painter.box(screen, '#0009');
    painter.view(view);
  }
  if (windows[0])
    painter.systemBars(display, time, windows[0].view.look?.fill === 'wallpaper' ? 'white' : 'text');
  return { data: () => canvas.data(), encode: () => unfilteredPng(canvas.data(), size) };
}

class Painter {
  constructor(
    private readonly context: SKRSContext2D,
    private readonly palette: Record<Colour, string>,
  ) {}

  view(view: View): void {
    const { context, palette } = this;
    const { bounds, look = {} } = view;
    const { fill, outline, radius, badge, icon, stacked } = look;
    if (fill === 'wallpaper') this.wallpaper(bounds);
    else if (fill) this.box(bounds, palette[fill], radius);
    if (outline) this.box(bounds, palette[outline], radius, view.focused ? 6 : 3);
    if (badge)
      this.badge(
        stacked ? { x: centreOf(bounds).x, y: bounds[1] + 100 } : centreOf(bounds),
        stacked ? 88 : heightOf(bounds) / 2,
        badge,
      );
    if (icon) this.icon(icon, centreOf(bounds), 68, palette[look.colour ?? 'text']);
    if (view.checked !== undefined) this.toggle(view);
    if (view.text)
      this.text(view.text, stacked ? [bounds[0], bounds[1] + 200, bounds[2], bounds[3]] : bounds, look);

    context.save();
    context.beginPath();
    context.rect(bounds[0], bounds[1], widthOf(bounds), heightOf(bounds));
    context.clip();
    for (const child of view.children ?? []) if (overlaps(child.bounds, bounds)) this.view(child);
    context.restore();
  }

  systemBars({ width, height }: Display, time: string, colour: Colour): void {
    const ink = this.palette[colour];
    this.text(time, [64, 20, 300, 90], { size: 38, bold: true, colour });
    this.text('Simulated', [width - 480, 20, width - 230, 90], { size: 32, centred: true, colour });
    this.icon('wifi', { x: width - 180, y: 54 }, 50, ink);
    this.box([width - 128, 40, width - 66, 70], ink, 8);
    this.box([width / 2 - 140, height - 34, width / 2 + 140, height - 24], ink, 5);
  }

  box(bounds: Bounds, colour: string, radius = 0, lineWidth = 0): void {
    const { context } = this;
    context.beginPath();
    context.roundRect(bounds[0], bounds[1], widthOf(bounds), heightOf(bounds), radius);
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: lineWidth || 1 });
    if (lineWidth) context.stroke();
    else context.fill();
  }

  private disc({ x, y }: Point, radius: number, colour: string, lineWidth = 0): void {
    this.box([x - radius, y - radius, x + radius, y + radius], colour, radius, lineWidth);
  }

  // Flat shapes keep the PNG small, which a gradient would not.
  private wallpaper(screen: Bounds): void {
    this.box(screen, '#23366f');
    this.disc({ x: 1000, y: 1500 }, 720, '#2c4590');
    this.disc({ x: 60, y: 2250 }, 820, '#3a57ad');
    this.disc({ x: 820, y: 1130 }, 110, '#f3c969');
  }

  private badge(
    centre: Point,
    radius: number,
    { colour, icon, initial = '' }: NonNullable<Look['badge']>,
  ): void {
    this.disc(centre, radius, colour);
    const { x, y } = centre;
    if (icon) this.icon(icon, centre, radius * 1.15, '#fff');
    else
      this.text(initial, [x - radius, y - radius, x + radius, y + radius], {
        colour: 'white',
        centred: true,
      });
  }

  private toggle({ bounds, checked, className }: View): void {
    const { accent, onAccent, muted } = this.palette;
    const centre = centreOf(bounds);
    if (className.endsWith('Switch')) {
      this.box(bounds, checked ? accent : muted, 42, checked ? 0 : 5);
      this.disc(
        { x: centre.x + (checked ? 28 : -28), y: centre.y },
        checked ? 32 : 22,
        checked ? onAccent : muted,
      );
    } else {
      this.disc(centre, 28, checked ? accent : muted, 5);
      if (checked) this.disc(centre, 15, accent);
    }
  }

  private icon(name: Icon, { x, y }: Point, size: number, colour: string): void {
    const { context } = this;
    context.save();
    context.translate(x - size / 2, y - size / 2);
    context.scale(size / 24, size / 24);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2, lineCap: 'round', lineJoin: 'round' });
    context.stroke(new Path2D(icons[name]));
    context.restore();
  }

  private text(
    text: string,
    bounds: Bounds,
    { size = 48, bold, centred, inset = 0, colour = 'text' }: Look,
  ): void {
    const { context } = this;
    const { x, y } = centreOf(bounds);
    context.font = bundledFont(size, bold ? 600 : 400);
    context.fillStyle = this.palette[colour];
    context.textAlign = centred ? 'center' : 'left';
    // The font has no non-breaking hyphen.
    const drawn = text.slice(0, 200).replaceAll('\u2011', '-');
    context.fillText(drawn, centred ? x : bounds[0] + inset, y + size * 0.36, widthOf(bounds) - 2 * inset);
  }
}
