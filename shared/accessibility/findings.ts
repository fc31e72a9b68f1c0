import { z } from 'zod';
import { boundsSchema } from '../geometry';
import { frameFilesSchema } from '../runs/events';
import type { Run } from '../runs/fold';
import { count } from '../text';

const ruleSchema = z.enum(['no-label', 'small-target', 'duplicate-label']);
export type AccessibilityRule = z.infer<typeof ruleSchema>;

export const ruleNames: Record<AccessibilityRule, string> = {
  'no-label': 'No label',
  'small-target': 'Small target',
  'duplicate-label': 'Duplicate label',
};

const faultSchema = z.object({
  /** The same on every screen that shows this error. */
  key: z.string(),
  rule: ruleSchema,
  /** What is wrong, with no full stop. */
  title: z.string(),
  /** What a developer should change. */
  advice: z.string(),
  app: z.string(),
  className: z.string(),
  id: z.string(),
  bounds: z.array(boundsSchema),
});
export type Violation = z.infer<typeof faultSchema>;

/** A screen of a run. `step` led to it, or began on it if none led to it. */
export const auditedScreenSchema = z.object({ frame: frameFilesSchema, step: z.int().optional() });
export type AuditedScreen = z.infer<typeof auditedScreenSchema>;

/** An error, where the run first saw it. */
const findingSchema = faultSchema.extend(auditedScreenSchema.shape);
export type AccessibilityFinding = z.infer<typeof findingSchema>;

export const auditSchema = z.object({
  findings: z.array(findingSchema),
  /** How many screens were judged, and how many had no tree to judge. */
  screens: z.int(),
  skipped: z.int(),
});
export type Audit = z.infer<typeof auditSchema>;

export const NO_AUDIT: Audit = { findings: [], screens: 0, skipped: 0 };

/** Each different tree of a run, in order. Screens from the middle of an action are still moving, and are left out. */
export function auditedScreensOf({ timeline, lastFrame }: Run): AuditedScreen[] {
  const sights = new Map<string, AuditedScreen>();
  let step: number | undefined;
  const see = (frame: AuditedScreen['frame'] | undefined): void => {
    if (frame && !sights.has(frame.tree)) sights.set(frame.tree, { frame, step });
  };
  for (const entry of timeline) {
    if (entry.kind === 'step') step = entry.number;
    see(entry.before);
    if (entry.kind === 'step') see(entry.after);
  }
  const last = timeline.findLast((entry) => entry.kind === 'step');
  if (!last?.during.some(({ tree }) => tree === lastFrame?.tree)) see(lastFrame);
  return [...sights.values()];
}

/** Adds later screens to an audit, keeping each finding where it was first seen. */
export function joinAudits(earlier: Audit, later: Audit): Audit {
  const findings = new Map<string, AccessibilityFinding>();
  for (const finding of [...earlier.findings, ...later.findings])
    if (!findings.has(finding.key)) findings.set(finding.key, finding);
  return {
    findings: [...findings.values()],
    screens: earlier.screens + later.screens,
    skipped: earlier.skipped + later.skipped,
  };
}

/** What could not be judged, in sentences. */
export function gapsOf(run: Run, skipped = 0): string[] {
  const gaps: string[] = [];
  if (!run.lastFrame) return ['This run saved no screens, so nothing was checked.'];
  if (!run.system?.density)
    gaps.push("Sizes were not checked: this run did not record the screen's density.");
  if (skipped > 0) gaps.push(`${count(skipped, 'screen')} could not be read, or exposed no elements.`);
  return gaps;
}

/** Where a developer finds the control in the app's code. */
export const sourceOf = ({ app, className, id }: Violation): string =>
  `${className.replace(/.*\./, '')} ${id || `in ${app}`}`;
