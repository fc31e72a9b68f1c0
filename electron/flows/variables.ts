import { TapwardenError } from '../../shared/errors';
import { Thread } from '../home/thread';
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

  /** `mayBeUnset` is for conditions and `env`; anywhere else an unset variable would be typed as "undefined". */
  fill<Value>(value: Value, { mayBeUnset = false } = {}): Promise<Value> {
    return filledIn(value, async (expression) => {
      const known =
        !this.sandbox && Object.hasOwn(this.values, expression) ? this.values[expression] : undefined;
      const text = known ?? (expression === '' ? '' : await this.run(expression));
      if (mayBeUnset || text !== 'undefined' || !/^\w+$/.test(expression)) return text;
      throw new TapwardenError(
        'INVALID_FLOW',
        `The variable ${expression} is not set.`,
        `Give it with -e ${expression}=VALUE, or under env.`,
      );
    });
  }

  async run(code: string): Promise<string> {
    const { allowedHosts, platform, signal, log } = this.options;
    const sandbox = (this.sandbox ??= new Thread<typeof jobs>('scripts'));
    const changes = Object.keys({ ...this.shared, ...this.values })
      .filter((name) => this.values[name] !== this.shared[name])
      .map((name) => `globalThis[${JSON.stringify(name)}] = ${literal(this.values[name])};`);
    this.shared = this.values;
    const setUp = `${changes.join('')} maestro.platform = ${literal(platform)}; maestro.copiedText = ${literal(this.copiedText)}`;
    try {
      await sandbox.callUntil(signal, 'run', setUp, allowedHosts);
      return await sandbox.callUntil(signal, 'run', code, allowedHosts);
    } finally {
      for (const line of await sandbox.callUntil(signal, 'takeLog')) log(line);
    }
  }

  close(): void {
    this.sandbox?.end();
  }

  /** The values hold while `work` runs. */
  async within<T>(values: Values, work: () => Promise<T>): Promise<T> {
    const outer = this.values;
    this.values = { ...outer, ...values };
    try {
      return await work();
    } finally {
      this.values = outer;
    }
  }

  /** As `within`, for an `env` as it is written, in which a value may use those above it. */
  async withEnv<T>(env: Record<string, string>, work: () => Promise<T>): Promise<T> {
    return this.within({}, async () => {
      for (const [name, written] of Object.entries(env)) {
        const value = await this.fill(written, { mayBeUnset: true });
        this.values = {
          ...this.values,
          [name]: value === 'undefined' && written !== value ? undefined : value,
        };
      }
      return work();
    });
  }
}

const literal = (text: string | undefined): string =>
  text === undefined ? 'undefined' : JSON.stringify(text);
