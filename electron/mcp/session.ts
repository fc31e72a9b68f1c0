import pLimit from 'p-limit';
import { abortable } from '#shared/abort';
import type { ActionOf } from '#shared/actions/catalogue';
import { requireSupport } from '#shared/actions/support';
import { type DeviceInfo, isDiscovered } from '#shared/devices';
import { newError, stopped, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { HostIo } from '../actions/executor';
import { confined } from '../actions/host-files';
import type { RunManager } from '../runner/run-manager';
import type { Services } from '../services/services';
import type { FinalResult } from '../session/run-session';
import { AgentRun, type ActionCall, type CallResult } from './agent-run';

/** A run locks its device, and an idle client must not keep that lock. */
const IDLE_MINUTES = 5;

/** Clients give up on a call after 60 s, and some do not say so. */
const MAX_WAIT_SECONDS = 50;

interface McpClientConfig {
  name: () => string;
  /** The only devices that it may use. Without them, those that Tapwarden lists. */
  devices?: string[];
  /** In place of the folder in the settings. */
  folder?: string;
  /** Where a path leads that is no file's, such as a blob's. Undefined for any other. */
  resolve?: (path: string) => Promise<string> | undefined;
  onStopped?: (why: string) => void;
}

interface OpenRun {
  device: DeviceInfo;
  run: AgentRun;
  idle?: NodeJS.Timeout;
}

export const stoppedByEngineer = (reason: string): TapwardenError =>
  newError.STOPPED(
    `The engineer has stopped this agent. ${reason}`,
    'Do not continue. They must connect it again.',
  );

/** One connection of an outside agent, with its runs. Its calls run one at a time. */
export class McpSession {
  private readonly runs = new Map<string, OpenRun>();
  private readonly tunnels: number[] = [];
  private readonly mutex = pLimit(1);
  /** Ends the present call, if it waits for a person. */
  private withdraw?: (why: string) => void;
  /** Set once it may not continue. */
  private over?: TapwardenError;
  /** How a run ended between two calls. The next call must report it. */
  private readonly unheard = new Map<string, TapwardenError>();

  constructor(
    private readonly manager: RunManager,
    private readonly clientConfig: McpClientConfig,
  ) {}

  get services(): Services {
    return this.manager.services;
  }

  async devices(signal: AbortSignal): Promise<DeviceInfo[]> {
    const { devices: registry } = this.services;
    const { devices: allowed } = this.clientConfig;
    const listed = allowed?.every((id) => !registry.describe(id).discovered)
      ? []
      : (await registry.list(signal)).devices;
    const unlisted = (info: DeviceInfo): DeviceInfo =>
      info.discovered ? { ...info, state: 'not attached' } : info;
    return (
      allowed?.map((id) => listed.find((device) => device.id === id) ?? unlisted(registry.describe(id))) ??
      listed
    );
  }

  /** Where the client may read and write files, if anywhere. */
  async folder(): Promise<string | undefined> {
    return this.clientConfig.folder ?? (await this.services.preferences.settings()).agents.folder;
  }

  look(device: string | undefined, call: AbortSignal): Promise<CallResult> {
    return this.on(device, call, (run, wanted) => run.look(wanted));
  }

  act(device: string | undefined, asked: ActionCall, call: AbortSignal): Promise<CallResult> {
    const host: HostIo = { returnsImages: true, resolve: this.resolve };
    const work = async (run: AgentRun, wanted: AbortSignal): Promise<CallResult> => {
      const turn = await run.act(asked, host, wanted);
      const port = turn.step?.output?.data?.local_port;
      if (typeof port === 'number') this.tunnels.push(port);
      return turn;
    };
    return this.on(device, call, work, (info) => requireSupport(asked.action, info));
  }

  conclude(
    device: string | undefined,
    done: ActionOf<'done'>,
    expect: string[],
    call: AbortSignal,
  ): Promise<FinalResult & { id: string }> {
    return this.on(device, call, async (run, wanted) => ({
      ...(await run.conclude(done, expect, wanted)),
      id: run.session.id,
    }));
  }

  async close(why: string): Promise<void> {
    this.over ??= stopped(why);
    const leave = (): Promise<unknown> =>
      Promise.all([...this.runs.values()].map(({ run }) => run.leave(why)));
    await leave();
    // A run may have been about to begin.
    await this.mutex(leave);
    for (const port of this.tunnels.splice(0)) this.services.devices.tunnels.close(port);
  }

  private on<T>(
    named: string | undefined,
    call: AbortSignal,
    work: (run: AgentRun, wanted: AbortSignal) => Promise<T>,
    vet?: (device: DeviceInfo) => void,
  ): Promise<T> {
    const dueAt = Date.now() + MAX_WAIT_SECONDS * 1000;
    this.withdraw?.('Another call came while this one waited for the engineer.');
    return this.mutex(async () => {
      if (this.over) throw this.over;
      call.throwIfAborted();
      const device = await this.choose(named, call);
      const missed = this.unheard.get(device.id);
      if (missed && this.unheard.delete(device.id)) throw missed;
      vet?.(device);
      const open = this.runs.get(device.id) ?? (await this.begin(device, call));
      clearTimeout(open.idle);
      try {
        if (this.over as TapwardenError | undefined) throw stopped('The agent has left.');
        return await this.whileWanted(open.run, call, dueAt, work);
      } finally {
        this.unheard.delete(device.id);
        open.idle = setTimeout(() => {
          if (open.run.session.control.isPaused) open.idle?.refresh();
          else void open.run.leave(`The agent made no call for ${IDLE_MINUTES} minutes.`);
        }, IDLE_MINUTES * 60_000).unref();
      }
    });
  }

  /** An answer that comes after the client may have given up must not start the action. */
  private async whileWanted<T>(
    run: AgentRun,
    call: AbortSignal,
    dueAt: number,
    work: (run: AgentRun, wanted: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const wanted = new AbortController();
    this.withdraw = (why) => {
      const next = 'Nothing was done. Call again to ask again.';
      if (run.waitsForPerson) wanted.abort(newError.NEEDS_APPROVAL(why, next));
    };
    const timer = setInterval(() => {
      if (Date.now() >= dueAt) this.withdraw?.(`The engineer did not answer within ${MAX_WAIT_SECONDS} s.`);
    }, 250);
    try {
      return await work(run, AbortSignal.any([call, wanted.signal]));
    } finally {
      clearInterval(timer);
      this.withdraw = undefined;
    }
  }

  private async choose(named: string | undefined, signal: AbortSignal): Promise<DeviceInfo> {
    // A run continues through a disconnect, and whatever else is plugged in meanwhile.
    const [current, ...more] = [...this.runs].filter(([id]) => id === (named ?? id));
    if (current && more.length === 0) return current[1].device;
    const devices = await this.devices(signal);
    const [only, ...others] = this.clientConfig.devices ? devices : devices.filter(isDiscovered);
    const found = named === undefined ? others.length === 0 && only : devices.find(({ id }) => id === named);
    if (found) return found;
    const next = `Give "device" as one of: ${devices.map(({ id }) => id).join(', ')}.`;
    throw named === undefined
      ? newError.DEVICE_AMBIGUOUS('Cannot choose a device.', next)
      : newError.DEVICE_NOT_FOUND(`${quoted(named)} is not a device that this client may use.`, next);
  }

  private async begin(device: DeviceInfo, signal: AbortSignal): Promise<OpenRun> {
    const { id } = device;
    const { services, clientConfig, manager } = this;
    await abortable(services.secrets.load({ again: true }), signal);
    const run = await AgentRun.start(manager, id, clientConfig.name());
    const open: OpenRun = { device, run };
    this.runs.set(id, open);
    void run.session.ended.then(({ outcome, reason }) => {
      clearTimeout(open.idle);
      this.runs.delete(id);
      if (outcome === 'failed' || outcome === 'error')
        this.unheard.set(
          id,
          newError.GOAL_FAILED(reason, `The run ${run.session.id} has ended as ${outcome}.`),
        );
      if (outcome !== 'stopped' || this.over) return;
      // Stop would mean nothing if the next call began another run.
      this.over = stoppedByEngineer(reason);
      clientConfig.onStopped?.(reason);
      void this.close(reason);
    });
    return open;
  }

  private readonly resolve = async (given: string): Promise<string> => {
    const special = this.clientConfig.resolve?.(given);
    if (special) return special;
    const folder = await this.folder();
    if (folder !== undefined) return confined(given, folder, `the folder ${folder}`);
    throw newError.PATH_NOT_ALLOWED(
      "No folder of this computer has been chosen for outside agents' files.",
      'The user chooses one under Settings → Agents, or with "tapwarden mcp --folder".',
    );
  };
}
