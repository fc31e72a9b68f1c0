import { z } from 'zod';
import { tunnelSchema } from '../devices';
import { errorInfoSchema } from '../errors';

const none = z.null();

/** Who may call over HTTP. */
export const agentClientSchema = z.object({
  id: z.uuid(),
  name: z.string().trim().min(1, 'must not be empty').max(100),
  devices: z.array(z.string().min(1).max(500)).min(1, 'must name a device').max(100),
});
export type AgentClient = z.infer<typeof agentClientSchema>;

const accessSchema = z.object({
  clients: z.array(agentClientSchema),
  /** Set while HTTP is being served. */
  url: z.string().optional(),
  /** Why it is not, if it should be. */
  problem: errorInfoSchema.optional(),
  /** What starts this installation's `tapwarden mcp`. */
  stdio: z.object({ command: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string()) }),
});
export type AgentAccess = z.infer<typeof accessSchema>;

/** Outside agents, and tunnels. */
export const agentMethods = {
  'agents.read': { params: none, result: accessSchema },
  /** The token is given this once. */
  'agents.add': { params: agentClientSchema.omit({ id: true }), result: z.object({ token: z.string() }) },
  'agents.revoke': { params: z.object({ id: z.uuid() }), result: none },
  'tunnels.list': { params: none, result: z.array(tunnelSchema) },
  'tunnels.close': { params: z.object({ localPort: z.int() }), result: none },
};
