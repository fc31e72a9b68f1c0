import { type Audit, type AuditedScreen, joinAudits, NO_AUDIT } from '#shared/accessibility/findings';
import { violationsOn } from '#shared/accessibility/rules';
import type { RunStore } from '../store/run-store';

/** One tree at a time, so that the process gets on with other work between them. */
export async function audit(
  runs: RunStore,
  id: string,
  sights: AuditedScreen[],
  density?: number,
): Promise<Audit> {
  let all = NO_AUDIT;
  for (const sight of sights) {
    const saved = await runs.frame(id, { tree: sight.frame.tree }).catch(() => undefined);
    if (!saved || saved.screen.unreadable || saved.screen.elements.length === 0) {
      all = { ...all, skipped: all.skipped + 1 };
      continue;
    }
    const findings = violationsOn(saved.screen, density).map((fault) => ({ ...fault, ...sight }));
    all = joinAudits(all, { findings, screens: 1, skipped: 0 });
  }
  return all;
}
