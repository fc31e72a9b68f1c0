import { type JSX, useEffect } from 'react';
import { Panel } from 'react-resizable-panels';
import type { DeviceAction } from '#shared/actions/catalogue';
import type { DeviceInfo } from '#shared/devices';
import { around } from '#shared/geometry';
import { elementAt } from '#shared/screen/find';
import type { UiNode } from '#shared/screen/model';
import { ElementPane } from '../../components/screen/ElementPane';
import { usePointing } from '../../components/screen/pointing';
import { useSavedFrame } from '../../components/screen/saved-frame';
import { useApp } from '../../stores/app-store';
import { connectBackends, refresh, useDevices, useViewState } from '../../stores/device-store';
import { type TargetRef, retarget, useEdit } from '../../stores/edit-store';
import { isDriving, type LiveRun, useLive, waitingStep } from '../../stores/live-store';
import { act } from '../../stores/manual-input';
import { addCheck, useRecording } from '../../stores/recording-store';
import { Button } from '../../ui/Button';
import { Failure, Loading } from '../../ui/messages';
import { Divider, Panes } from '../../ui/Panes';
import { DevicePane } from './DevicePane';
import { ElementActions } from './ElementActions';
import { RunPane } from './RunPane';
import './live.css';

export function LiveView(): JSX.Element {
  const device = useDevices((state) => state.chosen);
  const unconnected = useApp((state) => state.unconnected);
  return device ? (
    <DeviceWorkspace key={device.id} device={device} />
  ) : unconnected ? (
    <Failure problem={unconnected}>
      <Button onClick={() => location.reload()}>Try again</Button>
    </Failure>
  ) : (
    <Loading>Looking for devices…</Loading>
  );
}

function DeviceWorkspace({ device }: { device: DeviceInfo }): JSX.Element {
  const { id } = device;
  const ready = !device.problem;
  const live = useLive((state): LiveRun | undefined => state.runs[id]);
  const driven = isDriving(live?.run);
  const edit = useEdit(live?.run);
  const sight = useViewState(id);
  // After a reload in the middle of a run, the run's own last frame is the one that its proposal is about.
  const recorded = useSavedFrame(
    live?.run.start.id,
    driven && !sight.frame ? live?.run.lastFrame : undefined,
  ).frame;
  const frame = ready ? (sight.frame ?? recorded) : undefined;
  const pointing = usePointing(frame?.screen);
  const aimed = edit && frame?.screen.elements[Number(edit.values.index) - 1];
  const selectInTree = (node?: UiNode): void => {
    pointing.select(node);
    const element = frame?.screen.elements.find((each) => frame.screen.nodes[each.node] === node);
    if (edit && element) retarget(edit, { index: element.index });
  };

  useEffect(() => {
    if (ready) void connectBackends(id);
  }, [id, ready]);

  // Reading a real phone's tree is slow, so it is read when the person comes back to it and never polled.
  useEffect(() => {
    if (!ready || driven) return;
    const reload = (): void => void refresh(id);
    reload();
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [id, ready, driven]);

  const seen = ready && !driven && !sight.acting ? sight.frame : undefined;
  const onAct = seen && ((action: DeviceAction): void => act(seen, action));

  const recording = useRecording((modes) => modes[id]);
  const onCheck = seen && recording && ((index: number): void => addCheck(seen, index));
  const pick = (aim: TargetRef): void => {
    const index = 'index' in aim ? aim.index : seen && elementAt(seen.screen, aim)?.index;
    if (index !== undefined) onCheck?.(index);
  };

  // A computer's screen is wide, and gets the room for that.
  const hasMouse = device.capabilities.includes('mouse');
  const hasTree = device.capabilities.includes('tree');

  return (
    <Panes id={hasMouse ? `live-${device.platform}` : 'live'}>
      <Panel id="run" defaultSize={hasMouse ? '26%' : '31%'} minSize={330}>
        <RunPane device={device} live={live} />
      </Panel>
      <Divider />
      <Panel id="screen" minSize={340}>
        <DevicePane
          device={device}
          frame={frame}
          sight={sight}
          pointing={pointing}
          outline={
            aimed?.bounds ??
            (edit?.values.x === undefined
              ? live && waitingStep(live.run)?.proposal.target?.bounds
              : around({ x: Number(edit.values.x), y: Number(edit.values.y) }))
          }
          onAim={edit ? (aim) => retarget(edit, aim) : recording === 'picking' ? pick : undefined}
          driven={driven}
          onAct={onAct}
        />
      </Panel>
      {hasTree && <Divider />}
      {hasTree && (
        <Panel id="elements" defaultSize={hasMouse ? '20%' : '31%'} minSize={250}>
          <ElementPane
            screen={frame?.screen}
            pointing={{ ...pointing, select: selectInTree }}
            onActivate={({ index }) => onAct?.({ action: 'tap', index })}
          >
            {pointing.selected && !driven && (
              <ElementActions
                key={pointing.selected.index}
                element={pointing.selected}
                hasMouse={hasMouse}
                onAct={onAct}
                onCheck={onCheck}
              />
            )}
          </ElementPane>
        </Panel>
      )}
    </Panes>
  );
}
