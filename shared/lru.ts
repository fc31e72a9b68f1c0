/** Remembers what was made for the latest few keys. A failure is not remembered. */
export function lruCache<Value>(most: number): (key: string, make: () => Promise<Value>) => Promise<Value> {
  const recent = new Map<string, Promise<Value>>();
  return (key, make) => {
    const value = recent.get(key) ?? make();
    recent.delete(key);
    recent.set(key, value);
    value.catch(() => recent.delete(key));
    for (const old of [...recent.keys()].slice(0, -most)) recent.delete(old);
    return value;
  };
}
