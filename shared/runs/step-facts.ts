import type { Run, Step } from './fold';
import { noTime, parties, type Times } from './times';

/** Who let a step happen, or kept it from happening. `person` is what the reader calls whoever supervised. */
export function deciderOf({ proposal, decision }: Step, { start }: Run, person = 'you'): string {
  if (decision?.by === 'policy' && !decision.approved && !proposal.needsDecision) return 'Denied by a rule';
  if (proposal.by === 'person' && !decision) return 'Not done';
  if (proposal.by === 'person')
    return start.kind === 'flow' ? `Written in the flow, or done by ${person}` : `Done by ${person}`;
  if (!decision) return proposal.needsDecision ? 'Not decided' : 'Needs no approval';
  if (decision.by === 'policy' && proposal.needsDecision)
    return decision.withdrawn ? 'Withdrawn by the agent' : 'Refused, because nobody could be asked';
  if (decision.by === 'policy') return 'Ran without asking';
  if (decision.withdrawn) return `Withdrawn when ${person} intervened`;
  if (decision.standing) return `Allowed by ${person} for the run`;
  if (decision.edit) return `Changed and approved by ${person}`;
  return `${decision.approved ? 'Approved' : 'Rejected'} by ${person}`;
}

/** The time of the whole run. */
export function timesOf({ timeline, timesAfter }: Run): Times {
  const sum = noTime();
  const all = [...timeline.flatMap((entry) => (entry.kind === 'step' ? entry.times : [])), timesAfter];
  for (const times of all) for (const party of parties) sum[party] += times[party];
  return sum;
}
