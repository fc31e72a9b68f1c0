import type { Approver } from '../../session/run-control';
import type { RunKind } from '../run-kind';

export const agentRun: RunKind<{ name: string; approver: Approver }> = ({ name, approver }) => ({
  header: { kind: 'agent', goal: `Driven by ${name}`, ask: 'risky' },
  approver,
});
