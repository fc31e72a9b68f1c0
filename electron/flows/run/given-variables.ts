import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import { type Flow, stepsIn } from '../parse/flow';
import { shownPath } from '../parse/paths';

/** A flow's `env` overrides a given variable, so a run that was told "staging" could go to production. */
export function refuseConflicts(flow: Flow, given: Record<string, string>): void {
  for (const { env, source } of [flow, ...stepsIn(flow).flatMap(({ subflow }) => subflow ?? [])]) {
    for (const [name, value] of Object.entries(given)) {
      const own = Object.hasOwn(env, name) ? env[name] : undefined;
      const usesGiven = own?.match(/\$\{[^}]*\}/g)?.some((code) => code.split(/[^\w$]+/).includes(name));
      if (own === undefined || own === value || usesGiven) continue;
      throw newError.INVALID_FLOW(
        `${name} is given as ${quoted(value)}, but the env of ${shownPath(source.file)} sets it to ${quoted(own)}. Nothing ran.`,
        `To make that a default, write \${${name} || ${JSON.stringify(own)}} there.`,
      );
    }
  }
}
