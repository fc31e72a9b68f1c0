import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import { type Limits, type ObservedPhone, type Snapshot, snapshotOf } from './snapshot';

/** How long a capture waits for the screen to be idle, and when it stops waiting. */
interface IdleWait {
  quietMs: number;
  timeoutMs: number;
}

export interface CaptureRequest {
  limits: Limits;
  idle: IdleWait;
  isSession?: boolean;
}

/** The snapshot helper's process, which holds the phone's one UiAutomation connection while it runs. */
export class Helper {
  private process?: AbortController;

  constructor(private readonly phone: ObservedPhone) {}

  get isRunning(): boolean {
    return this.process !== undefined;
  }

  get isInstalled(): boolean {
    return helperBuild.package in this.phone.state.installed;
  }

  /** Android ends a running instance first. The signal aborts when this one is ended. */
  start(): AbortSignal {
    this.stop();
    return (this.process = new AbortController()).signal;
  }

  /** With a signal, it ends only that instance. */
  stop(instance = this.process?.signal): void {
    if (instance !== this.process?.signal) return;
    this.process?.abort();
    this.process = undefined;
  }

  /** Nothing moves by itself on this phone, so there is never anything to wait for. */
  capture(request: CaptureRequest): Promise<Snapshot> {
    return Promise.resolve(this.phone.transact(() => snapshotOf(this.phone, request.limits)));
  }

  screenshot(): Promise<Buffer> {
    return this.phone.transact(() => this.phone.screenshot());
  }
}
