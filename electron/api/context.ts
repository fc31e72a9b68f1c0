import type { Handlers, Method, ServerEvent } from '#shared/contract';
import type { AgentAccess } from '#shared/methods/agents';
import type { RunManager } from '../runner/run-manager';
import type { Services } from '../services/services';
import type { Accepting } from './accepting';
import type { DeviceWatcher } from './device-watcher';
import type { Dialogs } from './dialogs';
import type { ExplorationService } from './exploration-service';
import type { LiveFrames } from './live-frames';
import type { Mirrors } from './mirrors';
import type { SuiteService } from './suite-service';
import type { Uploads } from './uploads';

/** The endpoints through which outside agents reach a running app. */
export interface McpEndpoints {
  /** Opens or closes HTTP as the settings now say. Never rejects. */
  sync(): Promise<Pick<AgentAccess, 'url' | 'problem'>>;
  /** Ends whatever a client is doing, and drops its blobs. */
  evict(client: string): Promise<void>;
  close(): Promise<void>;
}

export interface ApiContext {
  services: Services;
  runs: RunManager;
  suites: SuiteService;
  explorations: ExplorationService;
  watcher: DeviceWatcher;
  frames: LiveFrames;
  mirrors: Mirrors;
  uploads: Uploads;
  accepting: Accepting;
  dialogs?: Dialogs;
  endpoints?: McpEndpoints;
  signal: AbortSignal;
  notify: (notice: ServerEvent) => void;
}

/** The handlers of all methods whose names begin with one of these areas. */
export type AreaHandlers<Area extends string> = Handlers<Extract<Method, `${Area}.${string}`>>;
