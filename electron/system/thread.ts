import path from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import { type ErrorInfo, errorInfoOf, TapwardenError } from '#shared/errors';
import { appFolder } from './installation';

type Jobs = Record<string, (...args: never[]) => unknown>;

interface JobRequest {
  id: number;
  job: string;
  args: never[];
}

type JobReply = { id: number } & ({ result: unknown } | { problem: ErrorInfo });

interface Waiting {
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/**
 * Runs the jobs of `NAME.thread.ts` on a thread, which starts at the first call and keeps the process alive only
 * during one. Arguments and results are copied, so a Buffer arrives as a plain Uint8Array.
 */
export class Thread<Offered extends Jobs> {
  private readonly waiting = new Map<number, Waiting>();
  private worker?: Worker;
  private lastId = 0;

  constructor(private readonly name: string) {}

  call<Job extends keyof Offered & string>(
    job: Job,
    ...args: Parameters<Offered[Job]>
  ): Promise<Awaited<ReturnType<Offered[Job]>>> {
    return new Promise((resolve, reject) => {
      const worker = (this.worker ??= this.start());
      const id = ++this.lastId;
      worker.postMessage({ id, job, args } satisfies JobRequest);
      worker.ref();
      this.waiting.set(id, { resolve: resolve as Waiting['resolve'], reject });
    });
  }

  /** Terminates the thread. A later call starts it again. */
  end(reason?: unknown): void {
    void this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  /** As `call`, but the signal ends the thread. For a thread that serves one run. */
  async callUntil<Job extends keyof Offered & string>(
    signal: AbortSignal,
    job: Job,
    ...args: Parameters<Offered[Job]>
  ): Promise<Awaited<ReturnType<Offered[Job]>>> {
    signal.throwIfAborted();
    const cutOff = (): void => this.end(signal.reason);
    signal.addEventListener('abort', cutOff);
    try {
      return await this.call(job, ...args);
    } finally {
      signal.removeEventListener('abort', cutOff);
    }
  }

  private start(): Worker {
    const worker = new Worker(path.join(appFolder, 'dist', 'threads', `${this.name}.cjs`), { execArgv: [] });
    const lost = (error: unknown): void => {
      if (this.worker === worker) this.end(TapwardenError.from(error));
    };
    return worker
      .on('error', lost)
      .on('exit', () => lost(`The thread for ${this.name} ended by itself.`))
      .on('message', (answer: JobReply) => {
        const caller = this.waiting.get(answer.id);
        this.waiting.delete(answer.id);
        if (this.waiting.size === 0) worker.unref();
        if ('problem' in answer) caller?.reject(TapwardenError.fromProblem(answer.problem));
        else caller?.resolve(answer.result);
      });
  }
}

/** Called in the thread, to make its jobs callable. */
export function expose<Offered extends Jobs>(jobs: Offered): Offered {
  const answer = async ({ id, job, args }: JobRequest): Promise<void> => {
    try {
      parentPort?.postMessage({ id, result: await jobs[job]?.(...args) } satisfies JobReply);
    } catch (error) {
      parentPort?.postMessage({ id, problem: errorInfoOf(error) } satisfies JobReply);
    }
  };
  parentPort?.on('message', (order: JobRequest) => void answer(order));
  return jobs;
}
