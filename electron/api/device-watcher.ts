import type { ServerEvent } from '#shared/contract';
import { type DeviceList, isDiscovered } from '#shared/devices';
import type { RunManager } from '../runner/run-manager';

export class DeviceWatcher {
  list: DeviceList = { devices: [] };
  private watching = new AbortController();
  private isHidden = false;

  constructor(
    private readonly runs: RunManager,
    private readonly notify: (notice: ServerEvent) => void,
    private readonly isBusy: () => boolean,
  ) {}

  /** Starts again, because the settings or the added devices may have changed. */
  restart(): void {
    const { services, host } = this.runs;
    this.watching.abort();
    this.watching = new AbortController();
    const signal = AbortSignal.any([host.signal, this.watching.signal]);
    void services.devices.watch((list) => this.update(list), signal, this.list.devices);
  }

  /** A missing adb server is looked for every few seconds, which is of no use while the window is hidden. */
  setHidden(isHidden: boolean): void {
    this.isHidden = isHidden;
    if (!isHidden && this.watching.signal.aborted) this.restart();
    else this.pauseIfHidden(this.list);
  }

  /** An outside agent may use a device that the user has named only to that agent. */
  include(id: string): void {
    const device = this.runs.services.devices.describe(id);
    if (device.discovered || this.list.devices.some((listed) => listed.id === id)) return;
    this.list = { ...this.list, devices: [...this.list.devices, device] };
    this.notify({ type: 'devices', list: this.list });
  }

  private update(list: DeviceList): void {
    this.pauseIfHidden(list);
    if (JSON.stringify(list) === JSON.stringify(this.list)) return;
    const ready = ({ devices }: DeviceList): string[] =>
      devices.flatMap(({ id, problem }) => (problem ? [] : id));
    for (const id of ready(this.list)) if (!ready(list).includes(id)) this.runs.deviceLeft(id);
    this.list = list;
    const states = list.devices.filter(isDiscovered).map(({ state }) => state);
    this.runs.services.log.write(`Attached devices: ${list.problem?.code ?? (states.join(', ') || 'none')}`);
    this.notify({ type: 'devices', list });
  }

  private pauseIfHidden({ problem }: DeviceList): void {
    if (problem && this.isHidden && !this.isBusy()) this.watching.abort();
  }
}
