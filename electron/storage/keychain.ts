import type { AsyncEntry } from '@napi-rs/keyring';

export interface StoredSecret {
  value: string;
  place: 'keychain' | 'memory';
}

/** The OS keychain. Where there is none, values last as long as the process and are never written to disk. */
export class Keychain {
  private readonly memory = new Map<string, string>();

  async get(account: string): Promise<StoredSecret | undefined> {
    const remembered = this.memory.get(account);
    if (remembered !== undefined) return { value: remembered, place: 'memory' };
    const value = await withEntry(account, (entry) => entry.getPassword()).catch(() => undefined);
    return value ? { value, place: 'keychain' } : undefined;
  }

  async set(account: string, value: string): Promise<void> {
    this.memory.delete(account);
    await withEntry(account, (entry) => entry.setPassword(value)).catch(() =>
      this.memory.set(account, value),
    );
  }

  async delete(account: string): Promise<void> {
    this.memory.delete(account);
    await withEntry(account, (entry) => entry.deletePassword()).catch(() => undefined);
  }
}

async function withEntry<T>(account: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Linux's other store, the kernel keyring, would forget the value at the next boot.
  return use(new AsyncEntry('tapwarden', account, { linux: { store: 'secret-service' } }));
}
