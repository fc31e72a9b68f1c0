import type { Services } from '../../services/services';
import type { RunSession } from '../../session/run-session';
import type { RunKind } from '../run-kind';

export const manualRun: RunKind<object> = () => ({
  header: { kind: 'manual', goal: 'Manual run' },
  isManual: true,
});

/** Lets a person's actions use the model. One that is set up wrongly must not keep anybody from tapping. */
export async function offerModel({ preferences }: Services, session: RunSession): Promise<void> {
  const choice = await preferences.planner().catch(() => undefined);
  session.helpers = choice?.configError ? undefined : choice?.open(session.log).helpers;
}
