import { resolve } from 'node:path';
import { parseDeviceAction } from '../../shared/actions/parse';
import {
  type Handlers,
  type liveMethods,
  methods,
  type Notice,
  type Reply,
  requestSchema,
} from '../../shared/contract';
import { type DeviceList, isDiscovered } from '../../shared/devices';
import { issuesOf, stopped, TapwardenError } from '../../shared/errors';
import { refuseLargeRequest } from '../../shared/request-size';
import { type FrameListener, Observer } from '../actions/observer';
import { listModels, testConnection } from '../agent/model/probe';
import { LARGEST_DUMP, readDump, screenInSlices } from '../devices/android/dump-parser';
import { createFlowFile, readFlowText, writeFlowText } from '../flows/flow-file';
import { readInput } from '../home/input-file';
import type { Supervisor } from './agents/agent-run';
import type { Core } from './core';
import { readDiagnostics } from './diagnostics';
import type { Dialogs } from './dialogs';
import { diagnose } from './doctor';
import { startGoal } from './goal-run';
import { agentHandlers, type Doors } from './handlers/agents';
import { analysisHandlers } from './handlers/analysis';
import { exportHandlers } from './handlers/exports';
import { libraryHandlers } from './handlers/library';
import { reviewHandlers } from './handlers/review';
import { LiveFrames } from './live-frames';
import { actResultOf, ManualRuns } from './manual-runs';
import { Mirrors } from './mirrors';
import { acceptRepair } from './saved-flows';
import { selfTest } from './self-test';
import type { LiveRun, RunHooks } from './stage';
import { SupervisedRuns } from './supervised-runs';
import { TestBench } from './test-bench';
import { Uploads } from './uploads';

const PROGRESS_EVERY_MS = 100;

/** The main process's side of the contract. Electron IPC and the WebSocket both lead here. */
export class Workbench {
  private readonly listeners = new Set<(notice: Notice) => void>();
  private readonly closing = new AbortController();
  private readonly frames = new LiveFrames();
  private readonly mirrors = new Mirrors((notice) => this.notify(notice));
  private readonly uploads = new Uploads();
  private readonly goals: SupervisedRuns;
  private readonly manual: ManualRuns;
  private readonly tests: TestBench;
  private readonly handlers: Handlers;
  private readonly doors?: Doors;
  private watching = new AbortController();
  private isHidden = false;
  private deviceList: DeviceList = { devices: [] };

  constructor(
    private readonly core: Core,
    private readonly dialogs?: Dialogs,
    openDoors?: (core: Core, supervisor: Supervisor) => Doors,
  ) {
    this.doors = openDoors?.(core, { start: this.supervise, isWatched: () => this.listeners.size > 0 });
    core.devices.tunnels.onChange = (tunnels) => this.notify({ type: 'tunnels', tunnels });
    core.devices.onNotice = (text) => this.notify({ type: 'message', text });
    this.goals = new SupervisedRuns(core.devices, (notice) => this.notify(notice));
    this.tests = new TestBench(core, this.supervise, (notice) => this.notify(notice));
    this.manual = new ManualRuns(core, (run, position, event) =>
      this.notify({ type: 'event', run, position, event }),
    );
    this.handlers = {
      ...this.liveHandlers(),
      ...libraryHandlers(core),
      ...reviewHandlers(core),
      ...analysisHandlers(core),
      ...exportHandlers(core, { uploads: this.uploads, dialogs, signal: this.closing.signal }),
      ...agentHandlers(core, this.doors),
      'diagnostics.read': () => readDiagnostics(core),
    };
    this.watchDevices();
  }

  /** Whether a goal, a flow or a suite is under way. What is done by hand loses nothing when it ends. */
  get isRunning(): boolean {
    return this.goals.ids.length > 0 || this.tests.state?.isRunning === true;
  }

  /** Takes a request as it came from the renderer, and never rejects. */
  async handle(request: unknown): Promise<Reply> {
    const envelope = requestSchema.safeParse(request);
    try {
      refuseLargeRequest(request);
      const params = envelope.data && methods[envelope.data.method].params.safeParse(envelope.data.params);
      if (!envelope.data || !params?.success) {
        const error = envelope.error ?? params?.error;
        throw new TapwardenError('USAGE', `The request is not valid (${error ? issuesOf(error) : ''}).`, '');
      }
      return { result: await this.handlers[envelope.data.method](params.data as never) };
    } catch (error) {
      this.core.log.fault(envelope.data?.method ?? 'A request', error);
      return { problem: TapwardenError.from(error).problem };
    }
  }

  subscribe(listener: (notice: Notice) => void): () => void {
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.mirrors.stopAll();
    };
  }

  /** A missing adb server is looked for every few seconds, which is no use while nobody would see it found. */
  setHidden(isHidden: boolean): void {
    this.isHidden = isHidden;
    if (!isHidden && this.watching.signal.aborted && !this.closing.signal.aborted) this.watchDevices();
    else this.restIfUnseen(this.deviceList);
  }

  /** Stops what is running, and ends its logs properly. */
  async close(): Promise<void> {
    this.closing.abort(stopped('Tapwarden was closed.'));
    this.watching.abort();
    this.mirrors.stopAll();
    try {
      await Promise.all([
        this.tests.stop('Tapwarden was closed during the run.'),
        this.goals.close(),
        this.manual.close(),
      ]);
    } finally {
      // After the runs, so that their agents hear that they were stopped.
      await this.doors?.close();
      await Promise.all([this.core.devices.close(), this.uploads.close()]);
    }
  }

  private readonly liveHandlers = (): Handlers<keyof typeof liveMethods> => ({
    'devices.list': () => this.deviceList,
    'devices.observe': async ({ device: id }) => {
      const { signal } = this.closing;
      const device = await this.core.devices.open(id, signal);
      await device.display?.wake(signal);
      return this.frames.add(device, await new Observer(device, this.core.secrets).observe(signal));
    },
    'devices.act': async ({ device, frame, action: input }) => {
      const { signal } = this.closing;
      const seen = this.frames.get(device, frame);
      const hand = {
        action: parseDeviceAction(input),
        seen,
        host: { folder: this.core.files, onProgress: this.progressOf(device) },
      };
      const observer = new Observer(await this.core.devices.open(device, signal), this.core.secrets, {
        onFrame: this.show,
        previous: seen,
      });
      const result = await (this.goals.takenOver(device)?.actByHand(hand) ?? this.manual.act(observer, hand));
      return actResultOf(result, this.core.secrets.concealer());
    },
    'devices.cancel': async ({ device }) => {
      this.manual.cancel(device);
      // While the person has taken over, their action is part of the goal's run.
      await this.goals.stop(this.goals.takenOver(device)?.id ?? '');
      return null;
    },
    'devices.connect': async ({ device }) =>
      (await this.core.devices.open(device, this.closing.signal)).connect(this.closing.signal),
    'devices.mirror': ({ device, on }) => {
      if (on) this.mirrors.start(device, (signal) => this.core.devices.open(device, signal));
      else this.mirrors.stop(device);
      return null;
    },
    'uploads.append': (piece) => this.uploads.append(piece),
    'uploads.discard': ({ upload }) => this.uploads.discard(upload).then(() => null),
    'dumps.read': async ({ path }) =>
      screenInSlices(await readDump(await readInput(resolve(path), LARGEST_DUMP))),
    'connections.known': () => this.core.connections.known(),
    'connections.saveProfile': (profile) =>
      this.core.connections.saveProfile(profile).then(() => this.core.connections.known()),
    'connections.connect': async ({ address }) => {
      const { id, name, simulated } = await this.core.devices.add(address, this.closing.signal);
      if (!this.core.devices.describe(id).discovered) this.watchDevices();
      return { ...this.core.devices.describe(id), name, simulated };
    },
    'connections.pair': ({ address, code }) =>
      this.core.connections.pair(address, code, this.closing.signal).then(() => null),
    'connections.forget': async ({ name }) => {
      await this.core.connections.forget(name);
      if (!this.core.devices.describe(name).discovered) this.watchDevices();
      return this.core.connections.known();
    },
    'connections.diagnose': ({ device }) => diagnose(this.core, device, this.closing.signal),
    'connections.setUpPortal': ({ device, apk }) =>
      this.core.connections.setUpPortal(device, apk, this.closing.signal),
    'connections.setUpHelper': ({ device }) =>
      this.core.connections.setUpHelper(device, this.closing.signal).then(() => null),
    'connections.cleanUp': ({ device }) => this.core.connections.cleanUp(device, false, this.closing.signal),
    'connections.isDedicated': ({ device }) => this.core.connections.isDedicated(device, this.closing.signal),
    'connections.dedicate': ({ device, dedicated }) =>
      this.core.connections.dedicate(device, dedicated, this.closing.signal).then(() => null),
    'connections.selfTest': async ({ device }) => {
      await this.manual.end(device);
      return selfTest(this.core, device, this.closing.signal);
    },
    'runs.start': async (request) => ({
      run: (await this.supervise(request.device, (hooks) => startGoal(this.core, request, hooks))).id,
    }),
    'runs.cut': async ({ device }) => (await this.manual.end(device)) ?? null,
    'runs.check': async ({ device, frame, index }) => {
      await this.manual.check(
        await this.core.devices.open(device, this.closing.signal),
        this.frames.get(device, frame),
        index,
      );
      return null;
    },
    'flows.chooseFolder': async () => (await this.dialogs?.chooseFolder()) ?? null,
    'flows.list': ({ folder }) => this.tests.list(folder),
    'flows.read': ({ file }) => readFlowText(resolve(file)),
    'flows.check': (draft) => this.tests.check(draft),
    'flows.save': ({ file, text, over }) => writeFlowText(resolve(file), text, over).then(() => null),
    'flows.create': ({ folder, name, text }) => createFlowFile(folder, name, text),
    'flows.run': (request) => this.tests.start(request).then(() => null),
    'flows.stop': () => this.tests.stop().then(() => null),
    'flows.suite': () => this.tests.state,
    'flows.repair': ({ run }) => acceptRepair(this.core, run),
    'runs.decide': (decision) => this.goals.decide(decision).then(() => null),
    'runs.steer': (steering) => this.goals.steer(steering).then(() => null),
    'runs.stop': ({ run }) => this.goals.stop(run).then(() => null),
    'runs.active': () => [...this.manual.ids, ...this.goals.ids],
    'models.list': async ({ model, key }) =>
      listModels(await this.core.preferences.withKey(model, key), this.closing.signal),
    'models.test': async ({ model, key }) =>
      testConnection(await this.core.preferences.withKey(model, key), this.closing.signal),
    'secrets.list': () => this.core.secrets.list(),
    'secrets.save': ({ name, value }) =>
      this.core.secrets.save(name, value).then(() => this.core.secrets.list()),
    'secrets.delete': ({ name }) => this.core.secrets.delete(name).then(() => this.core.secrets.list()),
    'setup.read': () => this.core.preferences.setup(),
    'setup.save': async ({ settings, key, base }) => {
      const before = await this.core.preferences.setup();
      await this.core.preferences.save(settings, key, base);
      await this.doors?.sync();
      if (before.problem || JSON.stringify(before.settings.adb) !== JSON.stringify(settings.adb))
        this.watchDevices();
      return this.core.preferences.setup();
    },
  });

  private readonly show: FrameListener = (frame, device) =>
    this.notify({ type: 'frame', frame: this.frames.add(device, frame) });

  private readonly supervise = async (
    device: string,
    begin: (hooks: RunHooks) => Promise<LiveRun>,
  ): Promise<LiveRun> => {
    await this.manual.end(device);
    // An outside agent may bring a device that the user named only to it.
    if (
      !this.core.devices.describe(device).discovered &&
      !this.deviceList.devices.some(({ id }) => id === device)
    ) {
      this.deviceList = {
        ...this.deviceList,
        devices: [...this.deviceList.devices, this.core.devices.describe(device)],
      };
      this.notify({ type: 'devices', list: this.deviceList });
    }
    return this.goals.start(device, this.show, begin);
  };

  private progressOf(device: string): (bytes: number) => void {
    let told = 0;
    return (bytes) => {
      if (performance.now() - told < PROGRESS_EVERY_MS) return;
      told = performance.now();
      this.notify({ type: 'progress', device, bytes });
    };
  }

  private watchDevices(): void {
    this.watching.abort();
    this.watching = new AbortController();
    void this.core.devices.watch(
      (list) => {
        this.restIfUnseen(list);
        if (JSON.stringify(list) === JSON.stringify(this.deviceList)) return;
        this.goals.devicesChanged(this.deviceList, list);
        this.deviceList = list;
        const states = list.devices.filter(isDiscovered).map(({ state }) => state);
        this.core.log.write(`Attached devices: ${list.problem?.code ?? (states.join(', ') || 'none')}`);
        this.notify({ type: 'devices', list });
      },
      this.watching.signal,
      this.deviceList.devices,
    );
  }

  private restIfUnseen({ problem }: DeviceList): void {
    if (problem && this.isHidden && !this.isRunning) this.watching.abort();
  }

  private notify(notice: Notice): void {
    for (const listener of this.listeners) listener(notice);
  }
}
