import { randomBytes, randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { type AgentClient, agentClientSchema } from '#shared/methods/agents';
import { sha256 } from '../system/hash';
import { JsonFile } from './json-file';
import type { Locks } from './locks';

// A token is 256 random bits, so a slow hash would add nothing.
const fileSchema = z.object({
  version: z.literal(1).default(1),
  clients: z.array(agentClientSchema.extend({ sha256: z.string() })).default([]),
});

const shown = ({ id, name, devices }: AgentClient): AgentClient => ({ id, name, devices });

/** The outside agents that may call over HTTP. Only a hash of each one's token is kept. */
export class AgentClients {
  private readonly file: JsonFile<z.infer<typeof fileSchema>>;

  constructor(home: string, locks: Locks) {
    this.file = new JsonFile(path.join(home, 'agents.json'), fileSchema, locks, 'list of agents');
  }

  async list(): Promise<AgentClient[]> {
    return (await this.file.read()).clients.map(shown);
  }

  /** Read again each time, so that a token that another process has revoked is refused here too. */
  async withToken(token: string): Promise<AgentClient | undefined> {
    const found = (await this.file.read()).clients.find((client) => client.sha256 === sha256(token));
    return found && shown(found);
  }

  async add(client: Omit<AgentClient, 'id'>): Promise<string> {
    const token = `tapwarden_${randomBytes(32).toString('base64url')}`;
    const added = { ...client, id: randomUUID(), sha256: sha256(token) };
    await this.file.update(({ clients }) => ({ clients: [...clients, added] }));
    return token;
  }

  revoke(id: string): Promise<void> {
    return this.file.update(({ clients }) => ({ clients: clients.filter((client) => client.id !== id) }));
  }
}
