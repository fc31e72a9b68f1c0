import { newError } from '#shared/errors';
import { Thread } from '../../system/thread';
import type { jobs } from './scripts.thread';
import { filledIn } from './template';

type Values = Record<string, string | undefined>;

interface ScriptOptions {
  allowedHosts: string[];
  platform: string;
  signal: AbortSignal;
  log: (text: string) => void;
}

/** A run's variables. Most flows have no JavaScript, so the sandbox is opened only when one needs it. */
export class Variables {
  /** What `pasteText` types. A script may read it, and cannot change it. */
  copiedText?: string;
  private values: Values = {};
  private shared: Values = {};
  private sandbox?: Thread<typeof jobs>;

  constructor(private readonly options: ScriptOptions) {}

  get reachesNetwork(): boolean {
    return this.options.allowedHosts.length > 0;
  }

  /** `mayBeUnset` is for conditions and `env`; anywhere else an unset variable would be typed as "undefined". */
  fill<Value>(value: Value, { mayBeUnset = false } = {}): Promise<Value> {
    return filledIn(value, async (expression) => {
      const known =
        !this.sandbox && Object.hasOwn(this.values, expression) ? this.values[expression] : undefined;
      const text = known ?? (expression === '' ? '' : await this.run(expression));
      if (mayBeUnset || text !== 'undefined' || !/^\w+$/.test(expression)) return text;
      throw newError.INVALID_FLOW(
        `The variable ${expression} is not set.`,
        `Give it with -e ${expression}=VALUE, or under env.`,
      );
    });
  }

  async run(code: string): Promise<string> {
    const { allowedHosts, platform, signal, log } = this.options;
    const sandbox = (this.sandbox ??= new Thread<typeof jobs>('scripts'));
    // All are set again, because a script may have assigned to one.
    const changes = Object.keys({ ...this.shared, ...this.values }).map(
      (name) => `globalThis[${JSON.stringify(name)}] = ${literal(this.values[name])};`,
    );
    this.shared = this.values;
    const setUp = `${changes.join('')} maestro.platform = ${literal(platform)}; maestro.copiedText = ${literal(this.copiedText)}`;
    try {
      await sandbox.callUntil(signal, 'run', setUp, allowedHosts);
      return await sandbox.callUntil(signal, 'run', code, allowedHosts);
    } finally {
      for (const line of await sandbox.callUntil(signal, 'takeLog')) log(line);
    }
  }

  /** The value lasts until the innermost `within` ends. */
  set(name: string, value: string | undefined): void {
    this.values = { ...this.values, [name]: value };
  }

  close(): void {
    this.sandbox?.end();
  }

  /** The values apply while `work` runs. */
  async within<T>(values: Values, work: () => Promise<T>): Promise<T> {
    const outer = this.values;
    this.values = { ...outer, ...values };
    try {
      return await work();
    } finally {
      this.values = outer;
    }
  }

  /**
   * As `within`, for an `env` as it is written. As in Maestro, each value sees the variables as they were before
   * the block. It also sees a name above it that was not set then.
   */
  async withEnv<T>(env: Record<string, string>, work: () => Promise<T>): Promise<T> {
    const [outer, own]: [Values, Values] = [this.values, {}];
    for (const [name, written] of Object.entries(env)) {
      const fresh = Object.fromEntries(Object.entries(own).filter(([each]) => outer[each] === undefined));
      const value = await this.within(fresh, () => this.fill(written, { mayBeUnset: true }));
      own[name] = value === 'undefined' && written !== value ? undefined : value;
    }
    return this.within(own, work);
  }
}

const literal = (text: string | undefined): string =>
  text === undefined ? 'undefined' : JSON.stringify(text);
