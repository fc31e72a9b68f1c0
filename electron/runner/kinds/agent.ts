import type { Approver } from '../../session/run-control';
import type { RunKind } from '../run-kind';

/** An outside agent's run. Its proposals come as MCP calls. */
export const agentRun: RunKind<{ name: string; approver: Approver }> = ({ name, approver }) => ({
  header: { kind: 'agent', goal: `Driven by ${name}`, ask: 'risky' },
  approver,
});
