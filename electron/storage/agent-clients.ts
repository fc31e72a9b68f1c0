import { createHash, randomBytes, randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { newError } from '#shared/errors';
import { type AgentClient, agentClientSchema } from '#shared/methods/agents';
import { writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';
import type { Locks } from './locks';

const fileSchema = z.object({
  version: z.literal(1).default(1),
  clients: z.array(agentClientSchema.extend({ sha256: z.string() })).default([]),
});
type Stored = z.infer<typeof fileSchema>['clients'];

// A token is 256 random bits, so a slow hash would add nothing.
const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');
const shown = ({ id, name, devices }: AgentClient): AgentClient => ({ id, name, devices });

/** The outside agents that may call over HTTP. Only a hash of each one's token is kept. */
export class AgentClients {
  private readonly file: string;

  constructor(
    home: string,
    private readonly locks: Locks,
  ) {
    this.file = path.join(home, 'agents.json');
  }

  async list(): Promise<AgentClient[]> {
    return (await this.read()).map(shown);
  }

  /** Read again each time, so that a token that another process has revoked is refused here too. */
  async withToken(token: string): Promise<AgentClient | undefined> {
    const found = (await this.read()).find(({ sha256 }) => sha256 === hashOf(token));
    return found && shown(found);
  }

  async add(client: Omit<AgentClient, 'id'>): Promise<string> {
    const token = `tapwarden_${randomBytes(32).toString('base64url')}`;
    await this.update((clients) => [...clients, { ...client, id: randomUUID(), sha256: hashOf(token) }]);
    return token;
  }

  revoke(id: string): Promise<void> {
    return this.update((clients) => clients.filter((client) => client.id !== id));
  }

  private async read(): Promise<Stored> {
    const text = await unlessMissing(readText(this.file));
    try {
      return fileSchema.parse(JSON.parse(text?.trim() || '{}')).clients;
    } catch {
      const message = `${this.file} is damaged, or was written by a newer Tapwarden.`;
      throw newError.INVALID_SETTINGS(message, 'Delete it and make new tokens, or update Tapwarden.');
    }
  }

  private update(change: (clients: Stored) => Stored): Promise<void> {
    return this.locks.during('list of agents', async () => {
      const text = JSON.stringify({ version: 1, clients: change(await this.read()) }, null, 2);
      await writeFileAtomic(this.file, `${text}\n`, { mode: 0o600 });
    });
  }
}
