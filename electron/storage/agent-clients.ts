import path from 'node:path';
import { z } from 'zod';
import { type AgentClient, agentClientSchema } from '#shared/methods/agents';
import { JsonFile } from './json-file';
import type { Locks } from './locks';
import { newToken, ownerOf } from './tokens';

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
    const found = ownerOf(token, (await this.file.read()).clients);
    return found && shown(found);
  }

  async add(client: Omit<AgentClient, 'id'>): Promise<string> {
    const { token, stored } = newToken('tapwarden');
    await this.file.update(({ clients }) => ({ clients: [...clients, { ...client, ...stored }] }));
    return token;
  }

  revoke(id: string): Promise<void> {
    return this.file.update(({ clients }) => ({ clients: clients.filter((client) => client.id !== id) }));
  }
}
