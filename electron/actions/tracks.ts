import { beatsOf, lengthOf, MOVE_MS, type Part, type PointerStep } from '#shared/actions/composite';
import type { Point } from '#shared/geometry';
import type { Track } from '../devices/device';
import { pointAlong } from '../devices/mouse';

const SAMPLE_EVERY_MS = 16;
/** Keeps a gesture within the length of a command line. */
const MAX_SAMPLES = 32;
const MIN_TOUCH_MS = 50;

/** Where a finger is, some time into its move. */
export function pointOn(from: Point, move: PointerStep, elapsedMs: number): Point {
  return pointAlong(from, move, Math.min(1, elapsedMs / Math.max(move.duration_ms ?? MOVE_MS, 1e-9)));
}

/** The steps as complete paths, if all fingers go down first, only move or wait, and come up last. */
export function tracksOf(steps: Part[]): Track[] | undefined {
  if (!/^(down )+((move|wait) )*(up ?)+$/.test(steps.map(({ action }) => action).join(' '))) return undefined;
  const tracks = new Map<number, Track>();
  const beats = beatsOf(steps);
  const samplesPerBeat = Math.max(1, Math.floor(MAX_SAMPLES / beats.filter(Array.isArray).length));
  let begunMs = 0;
  const extend = (moves: PointerStep[], lengthMs: number): void => {
    const count = moves.length > 0 ? Math.min(samplesPerBeat, Math.ceil(lengthMs / SAMPLE_EVERY_MS)) : 1;
    for (const [finger, track] of tracks) {
      const { x, y } = track.at(-1) ?? { x: 0, y: 0 };
      const move = moves.find(({ pointer = 0 }) => pointer === finger);
      for (let sample = 1; sample <= count; sample++) {
        const elapsedMs = Math.round((lengthMs * sample) / count);
        track.push({
          offsetMs: begunMs + elapsedMs,
          ...(move ? pointOn({ x, y }, move, elapsedMs) : { x, y }),
        });
      }
    }
    begunMs += lengthMs;
  };
  for (const beat of beats) {
    if (Array.isArray(beat)) extend(beat, Math.max(1, lengthOf(beat)));
    else if (beat.action === 'wait') extend([], Math.max(1, beat.duration_ms));
    else if (beat.action === 'down') tracks.set(beat.pointer ?? 0, [{ offsetMs: 0, x: beat.x, y: beat.y }]);
  }
  if (begunMs === 0) extend([], MIN_TOUCH_MS);
  return [...tracks.values()];
}
