import { errorInfoOf } from '#shared/errors';
import { call, listen } from '../api/client';
import { runMenuCommand } from '../features/commands/menu';
import { showMessage, useApp } from '../stores/app-store';
import { watchForAttention } from '../stores/attention';
import { watchForFirstGoal } from '../stores/checklist-store';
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
import { addToRecording } from '../stores/recording-store';
import { loadSetup } from '../stores/setup-store';
import { receiveSuite } from '../stores/test-runs';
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
  watchForFirstGoal();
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
        if (notice.event.type === 'run_started') {
          openTabOf(notice.event.device.id);
          addToRecording(notice.event);
        }
        if (notice.event.type === 'run_ended' && useApp.getState().view === 'runs') void loadRuns();
    }
  });
  try {
    const [active] = await Promise.all([call('runs.active', null), loadSetup()]);
    await Promise.all(active.map(loadLog));
    const list = await call('devices.list', null);
    receiveDevices(list);
    for (const device of list.devices.filter(({ id }) => isAutomatedRun(useLive.getState().runs[id]?.run))) {
      openTab(device);
      // The screen is not read during a run, and a waiting proposal is about the frame that was sent last.
      const frame = await call('devices.lastFrame', { device: device.id });
      if (frame) receiveFrame(frame);
    }
    receiveSuite(await call('flows.suite', null));
    receiveTunnels(await call('tunnels.list', null));
    receiveKnown(await call('connections.known', null));
  } catch (error) {
    if (useDevices.getState().chosen) report(error);
    else useApp.setState({ unconnected: errorInfoOf(error) });
  }
}
