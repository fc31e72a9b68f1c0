import { useEffect, useMemo, useState } from 'react';
import type { AccessibilityFinding } from '#shared/accessibility/findings';
import type { FrameFiles } from '#shared/runs/events';
import { type Run, takenOf } from '#shared/runs/fold';
import { type ElementChange, elementChanges } from '#shared/screen/difference';
import type { Screen } from '#shared/screen/model';
import type { Highlight } from '../../../components/screen/AnnotatedScreen';
import { type Pointing, usePointing } from '../../../components/screen/pointing';
import { loadFrame, useSavedFrame } from '../../../components/screen/saved-frame';
import { useKey } from '../../../ui/keys';
import type { Side } from './ScreenPair';

const READ_AHEAD_AFTER_MS = 50;

/** The screens of one entry, and what the person is looking at on them. */
export interface Inspection {
  sides: Side[];
  inspected: number;
  inspect: (side: number) => void;
  screen?: Screen;
  pointing: Pointing;
  /** Missing unless the step has a screen before and after. */
  changes?: ElementChange[];
  pointAt: (change: ElementChange | undefined) => void;
  /** Shows a finding's own screen for as long as the viewer stays at `position`. */
  showFinding: (finding: AccessibilityFinding | undefined, position?: number) => void;
}

function highlightsOf(changes: ElementChange[], side: 'before' | 'after'): Highlight[] {
  return changes.flatMap((change) => {
    const element =
      side === 'before'
        ? change.kind !== 'added' && change.before
        : change.kind !== 'removed' && change.after;
    return element ? { kind: change.kind, bounds: element.bounds } : [];
  });
}

export function useInspection(id: string, run: Run, position: number, withChanges: boolean): Inspection {
  const entry = run.timeline[position];
  const step = entry?.kind === 'step' ? entry : undefined;
  const beforeFiles = entry ? entry.before : run.lastFrame;
  const [before, after] = [useSavedFrame(id, beforeFiles), useSavedFrame(id, step?.after)];
  const [earlier, later] = [before, after].map(({ frame, current }) => (current ? frame?.screen : undefined));
  const changes = useMemo(
    () => (withChanges && earlier && later ? elementChanges(earlier, later) : undefined),
    [withChanges, earlier, later],
  );
  const [pointed, pointAt] = useState<ElementChange>();
  const [shown, setShown] = useState<{ finding: AccessibilityFinding; position?: number }>();
  const [wantedSide, inspect] = useState(0);

  // The neighbours are decoded ahead, once this step has been painted.
  useEffect(() => {
    const [previous, next] = [run.timeline[position - 1], run.timeline[position + 1]];
    const timer = setTimeout(() => {
      for (const files of [next?.kind === 'step' && next.after, previous?.before])
        if (files) loadFrame(id, files).catch(() => undefined);
    }, READ_AHEAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [id, run, position]);

  const nullRunLog =
    run.start.recording === 'none' ? 'The recording level "none" saves no screens' : undefined;
  const marked = pointed && changes?.includes(pointed) ? [pointed] : (changes ?? []);
  const plain = (title: string, files: FrameFiles | undefined, absence: string): Omit<Side, 'pointing'> => ({
    title,
    files,
    absence: nullRunLog ?? absence,
  });
  const screens: Omit<Side, 'pointing'>[] =
    shown?.position === position
      ? [
          {
            ...plain('Finding', shown.finding.frame, ''),
            highlights: shown.finding.bounds.map((bounds) => ({ kind: 'finding', bounds })),
          },
        ]
      : step?.startedAt && !nullRunLog
        ? [
            {
              ...plain('Before', beforeFiles, 'The screen was not read'),
              outline: takenOf(step).target?.bounds,
              path: step.result?.path,
              highlights: highlightsOf(marked, 'before'),
            },
            ...step.during.map((files, at) => plain(`During ${at + 1}`, files, '')),
            {
              ...plain('After', step.after, run.ending ? 'The run ended before this' : 'Not yet'),
              highlights: highlightsOf(marked, 'after'),
            },
          ]
        : [
            {
              ...plain('Screen', beforeFiles, 'The screen was not read'),
              outline: step && takenOf(step).target?.bounds,
            },
          ];

  const inspected = Math.min(wantedSide, screens.length - 1);
  useKey('b', () => inspect((inspected + 1) % screens.length));
  const screen = useSavedFrame(id, screens[inspected]?.files).frame?.screen;
  const pointing = usePointing(screen);
  const { hover, select } = pointing;
  return {
    sides: screens.map((side, at) => ({
      ...side,
      pointing: at === inspected ? pointing : { hover, select },
    })),
    inspected,
    inspect,
    screen,
    pointing,
    changes,
    pointAt,
    showFinding: (finding, at) => setShown(finding && { finding, position: at }),
  };
}
