import { errorInfoOf } from '#shared/errors';
import { call, listen } from '../api/client';
import { runMenuCommand } from '../features/commands/menu';
import { showMessage, useApp } from '../stores/app-store';
import { watchForAttention } from '../stores/attention';
import {
  openTab,
  receiveDevices,
  receiveFrame,
  receiveKnown,
  receiveProgress,
  receiveTunnels,
  useDevices,
} from '../stores/device-store';
import { loadRuns } from '../stores/library-store';
import { isAutomatedRun, loadLog, receiveEvent, receiveThinking, useLive } from '../stores/live-store';
import { loadSetup } from '../stores/setup-store';
import { receiveSuite } from '../stores/tests-store';
import { receiveVideo } from '../stores/video-feed';
import { report } from '../ui/alert';

/** An outside agent may begin on a device that is not visible. */
function openTabOf(id: string): void {
  const device = useDevices.getState().list.devices.find((each) => each.id === id);
  if (device) openTab(device);
}

/** Fills the stores, and keeps them current. Runs continue in the main process, so a reload picks them up. */
export async function connect(): Promise<void> {
  watchForAttention();
  listen((notice) => {
    switch (notice.type) {
      case 'devices':
        return receiveDevices(notice.list);
      case 'tunnels':
        return receiveTunnels(notice.tunnels);
      case 'message':
        return showMessage(notice.text);
      case 'frame':
        return receiveFrame(notice.frame);
      case 'video':
      case 'video_ended':
        return receiveVideo(notice);
      case 'progress':
        return receiveProgress(notice.device, notice.bytes);
      case 'suite':
        return receiveSuite(notice.suite);
      case 'menu':
        return runMenuCommand(notice.command);
      case 'thinking':
        return receiveThinking(notice.run, notice.text);
      case 'event':
        receiveEvent(notice.run, notice.position, notice.event);
        if (notice.event.type === 'run_started') openTabOf(notice.event.device.id);
        if (notice.event.type === 'run_ended' && useApp.getState().view === 'runs') void loadRuns();
    }
  });
  try {
    const [active] = await Promise.all([call('runs.active', null), loadSetup()]);
    await Promise.all(active.map(loadLog));
    const list = await call('devices.list', null);
    receiveDevices(list);
    list.devices.filter(({ id }) => isAutomatedRun(useLive.getState().runs[id]?.run)).forEach(openTab);
    receiveSuite(await call('flows.suite', null));
    receiveTunnels(await call('tunnels.list', null));
    receiveKnown(await call('connections.known', null));
  } catch (error) {
    if (useDevices.getState().chosen) report(error);
    else useApp.setState({ unconnected: errorInfoOf(error) });
  }
}
