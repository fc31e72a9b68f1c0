import type { LiveFrame } from '#shared/contract';
import { newError } from '#shared/errors';
import type { Frame } from '#shared/screen/model';
import type { Device } from '../devices/device';

/** A click may wait behind several other actions. */
const KEPT_PER_DEVICE = 10;

/** The frames lately sent to the window, so that a click's index is read on the one that was clicked. */
export class LiveFrames {
  private readonly recent = new Map<string, LiveFrame[]>();
  private lastSerial = 0;

  add({ id: device, backends }: Device, frame: Frame): LiveFrame {
    const live = { ...frame, device, backends, serial: ++this.lastSerial };
    this.recent.set(device, [...(this.recent.get(device) ?? []), live].slice(-KEPT_PER_DEVICE));
    return live;
  }

  last(device: string): LiveFrame | undefined {
    return this.recent.get(device)?.at(-1);
  }

  get(device: string, serial: number): Frame {
    const found = this.recent.get(device)?.find((frame) => frame.serial === serial);
    if (found) return found;
    throw newError.TARGET_STALE('That screenshot is out of date.', 'Refresh it and try again.');
  }
}
