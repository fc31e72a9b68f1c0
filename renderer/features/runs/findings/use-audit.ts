import { useEffect, useMemo, useState } from 'react';
import { type Audit, auditedScreensOf, joinAudits, NO_AUDIT } from '#shared/accessibility/findings';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import type { Run } from '#shared/runs/fold';
import { call } from '../../../api/client';

const SCREENS_AT_ONCE = 100;

/** Asks only about the screens that it has not asked about, so a live run costs one tree a step. */
export function useAudit(id: string, run: Run): { audit: Audit; busy: boolean; problem?: ErrorInfo } {
  const [{ audit, problem }, setState] = useState<{ audit: Audit; problem?: ErrorInfo }>({ audit: NO_AUDIT });
  const density = run.system?.density;
  const sights = useMemo(() => auditedScreensOf(run), [run]);
  const done = audit.screens + audit.skipped;
  // As text, so that an event which brings no new screen does not repeat the request.
  const next = JSON.stringify(sights.slice(done, done + SCREENS_AT_ONCE));

  useEffect(() => {
    const batch = JSON.parse(next) as typeof sights;
    if (batch.length === 0) return;
    let wanted = true;
    call('runs.audit', { run: id, sights: batch, density }).then(
      (later) => wanted && setState((state) => ({ audit: joinAudits(state.audit, later) })),
      (error: unknown) => wanted && setState((state) => ({ ...state, problem: errorInfoOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [id, next, density]);
  return { audit, problem, busy: done < sights.length };
}
