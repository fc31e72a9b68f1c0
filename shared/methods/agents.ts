import { z } from 'zod';
import { tunnelSchema } from '../devices';
import { errorInfoSchema } from '../errors';
import { method, none } from './method';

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

export const agentMethods = {
  'agents.read': method(none, accessSchema),
  /** The token is given this once. */
  'agents.add': method(agentClientSchema.omit({ id: true }), z.object({ token: z.string() })),
  'agents.revoke': method({ id: z.uuid() }, none),
  'tunnels.list': method(none, z.array(tunnelSchema)),
  'tunnels.close': method({ localPort: z.int() }, none),
};
