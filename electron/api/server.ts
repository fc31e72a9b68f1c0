import { type Handlers, methods, type Reply, requestSchema, type ServerEvent } from '#shared/contract';
import { errorInfoOf, issuesOf, newError, stopped } from '#shared/errors';
import { refuseLargeRequest } from '#shared/request-size';
import { RunManager } from '../runner/run-manager';
import type { Services } from '../services/services';
import { Accepting } from './accepting';
import type { ApiContext, McpEndpoints } from './context';
import { DeviceWatcher } from './device-watcher';
import type { Dialogs } from './dialogs';
import { ExplorationService } from './exploration-service';
import { agentHandlers } from './handlers/agents';
import { connectionHandlers } from './handlers/connections';
import { deviceHandlers } from './handlers/devices';
import { explorationHandlers } from './handlers/explorations';
import { fileHandlers } from './handlers/files';
import { flowHandlers } from './handlers/flows';
import { libraryHandlers } from './handlers/library';
import { reviewHandlers } from './handlers/review';
import { runHandlers } from './handlers/runs';
import { settingsHandlers } from './handlers/settings';
import { sharingHandlers } from './handlers/sharing';
import { suiteHandlers } from './handlers/suites';
import { testHandlers } from './handlers/tests';
import { LiveFrames } from './live-frames';
import { Mirrors } from './mirrors';
import { SuiteService } from './suite-service';
import { Uploads } from './uploads';

/** Enough of a streaming reply to show that the model is at work. */
const THINKING_TAIL = 600;

const handlersOf = (context: ApiContext): Handlers => ({
  ...deviceHandlers(context),
  ...connectionHandlers(context),
  ...runHandlers(context),
  ...flowHandlers(context),
  ...testHandlers(context),
  ...suiteHandlers(context),
  ...explorationHandlers(context),
  ...settingsHandlers(context),
  ...libraryHandlers(context.services),
  ...reviewHandlers(context.services),
  ...fileHandlers(context),
  ...agentHandlers(context),
  ...sharingHandlers(context),
});

/** The main process's side of the contract. Electron IPC and the WebSocket both lead here. */
export class ApiServer {
  private readonly listeners = new Set<(notice: ServerEvent) => void>();
  private readonly closing = new AbortController();
  private readonly context: ApiContext;
  private readonly handlers: Handlers;

  constructor(services: Services, dialogs?: Dialogs, openEndpoints?: (runs: RunManager) => McpEndpoints) {
    const { signal } = this.closing;
    const notify = (notice: ServerEvent): void => this.listeners.forEach((listener) => listener(notice));
    const frames = new LiveFrames();
    const runs = new RunManager(services, {
      signal,
      // The person answers through `runs.decide` and `runs.control`.
      approver: { help: () => Promise.resolve(undefined) },
      isWatched: () => this.listeners.size > 0,
      beforeRun: (device) => this.context.watcher.include(device),
      onEvent: (run, position, event) => notify({ type: 'event', run, position, event }),
      onFrame: (frame, device) => notify({ type: 'frame', frame: frames.add(device, frame) }),
      onThinking: (run, text) => notify({ type: 'thinking', run, text: text.slice(-THINKING_TAIL) }),
    });
    this.context = {
      services,
      runs,
      suites: new SuiteService(runs, notify),
      explorations: new ExplorationService(runs),
      watcher: new DeviceWatcher(runs, notify, () => this.isRunning),
      frames,
      mirrors: new Mirrors(notify),
      uploads: new Uploads(),
      accepting: new Accepting(services),
      dialogs,
      endpoints: openEndpoints?.(runs),
      signal,
      notify,
    };
    this.handlers = handlersOf(this.context);
    services.devices.tunnels.onChange = (tunnels) => notify({ type: 'tunnels', tunnels });
    services.devices.onNotice = (text) => notify({ type: 'message', text });
    services.devices.recover();
    this.context.watcher.restart();
    void this.context.accepting.sync();
  }

  /** Whether a goal, a flow, a suite or an exploration is in progress. A manual run loses nothing when it ends. */
  get isRunning(): boolean {
    const { runs, suites, explorations } = this.context;
    return runs.active.length > 0 || suites.state?.isRunning === true || explorations.isRunning;
  }

  /** Takes a request as it came from the renderer, and never rejects. */
  async handle(request: unknown): Promise<Reply> {
    const envelope = requestSchema.safeParse(request);
    try {
      refuseLargeRequest(request);
      const params = envelope.data && methods[envelope.data.method].params.safeParse(envelope.data.params);
      if (!envelope.data || !params?.success) {
        const error = envelope.error ?? params?.error;
        throw newError.USAGE(`The request is not valid (${error ? issuesOf(error) : ''}).`);
      }
      return { result: (await this.handlers[envelope.data.method](params.data as never)) ?? null };
    } catch (error) {
      this.context.services.log.fault(envelope.data?.method ?? 'A request', error);
      return { problem: errorInfoOf(error) };
    }
  }

  subscribe(listener: (notice: ServerEvent) => void): () => void {
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.context.mirrors.stopAll();
    };
  }

  setHidden(isHidden: boolean): void {
    this.context.watcher.setHidden(isHidden);
  }

  /** Stops what is running, and ends its logs properly. */
  async close(): Promise<void> {
    const { services, runs, suites, explorations, mirrors, uploads, accepting, endpoints } = this.context;
    this.closing.abort(stopped('Tapwarden was closed during the run.'));
    mirrors.stopAll();
    try {
      // The last keys of an edit or a note may still be on their way to the disk.
      await Promise.all([
        suites.stop(),
        explorations.close(),
        runs.close(),
        services.drafts.all(),
        services.library.settled(),
      ]);
    } finally {
      // After the runs, so that their agents are told that they were stopped.
      await endpoints?.close();
      // A shared device is restored over its link, so that ends last.
      await Promise.all([services.devices.close().finally(() => accepting.close()), uploads.close()]);
    }
  }
}
