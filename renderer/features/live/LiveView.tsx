import type { Element } from '#shared/screen/model';
import { ListTree, MousePointerClick, ScanSearch } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { Panel } from 'react-resizable-panels';
import type { DeviceAction } from '#shared/actions/catalogue';
import type { DeviceInfo } from '#shared/devices';
import { around } from '#shared/geometry';
import type { UiNode } from '#shared/screen/model';
import { DevicePane } from '../../components/device/DevicePane';
import { useLiveDevice } from '../../components/device/use-live-device';
import { ElementPane } from '../../components/screen/ElementPane';
import { usePointing } from '../../components/screen/pointing';
import { useApp } from '../../stores/app-store';
import { showElements, useChoices } from '../../stores/choices-store';
import { useDevices } from '../../stores/device-store';
import { retarget, type TargetRef, useEdit } from '../../stores/edit-store';
import { waitingStep } from '../../stores/live-store';
import { act } from '../../stores/manual-input';
import { addCheck, useRecordings } from '../../stores/recording-store';
import { Button, IconButton } from '../../ui/Button';
import { useKey } from '../../ui/keys';
import { Failure, Loading } from '../../ui/messages';
import { Divider, Panes } from '../../ui/Panes';
import { ElementActions } from './ElementActions';
import { RunPane } from './RunPane';
import './live.css';

/** `checklist` is shown below the goal, until the person hides it. */
export function LiveView({ checklist }: { checklist?: ReactNode }): JSX.Element {
  const device = useDevices((state) => state.chosen);
  const unconnected = useApp((state) => state.unconnected);
  return device ? (
    <DeviceWorkspace key={device.id} device={device} checklist={checklist} />
  ) : unconnected ? (
    <Failure problem={unconnected}>
      <Button onClick={() => location.reload()}>Try again</Button>
    </Failure>
  ) : (
    <Loading>Looking for devices…</Loading>
  );
}

function DeviceWorkspace({ device, checklist }: { device: DeviceInfo; checklist?: ReactNode }): JSX.Element {
  const liveDevice = useLiveDevice(device);
  const { live, frame, driven, seen, isLandscape } = liveDevice;
  const [inspects, setInspects] = useState(false);
  const edit = useEdit(live?.run);
  const pointing = usePointing(frame?.screen);
  const aimed = edit && frame?.screen.elements[Number(edit.values.index) - 1];
  const selectInTree = (node?: UiNode): void => {
    pointing.select(node);
    const element = frame?.screen.elements.find((each) => frame.screen.nodes[each.node] === node);
    if (edit && element) retarget(edit, { index: element.index });
  };
  const onAct = seen && ((action: DeviceAction): void => act(seen, action));

  const recording = useRecordings((all) => all[device.id]);
  const onCheck = seen && recording && ((index: number): void => addCheck(seen, index));
  const pick = (_: TargetRef, element: Element | undefined): void => element && onCheck?.(element.index);

  const hasTree = device.capabilities.includes('tree');
  const showsElements = useChoices((state) => state.showsElements) && hasTree;
  const search = (): void => {
    flushSync(() => showElements(true));
    document.querySelector<HTMLInputElement>('.tree-search')?.focus();
  };
  useKey('e', search, hasTree && !showsElements);

  const tools = (
    <>
      <div className="segments" role="group" aria-label="What a click on the screen does">
        <button
          aria-pressed={!inspects && !driven}
          disabled={driven}
          title="The mouse, the wheel and the keyboard control the device"
          onClick={() => setInspects(false)}
        >
          <MousePointerClick /> Control
        </button>
        <button
          aria-pressed={inspects || driven}
          title="A click selects the element. Alt+click always does this"
          onClick={() => {
            setInspects(true);
            showElements(true);
          }}
        >
          <ScanSearch /> Inspect
        </button>
      </div>
      {hasTree && (
        <IconButton
          icon={ListTree}
          label="Element list"
          shortcut="E"
          aria-pressed={showsElements}
          onClick={() => showElements(!showsElements)}
        />
      )}
    </>
  );

  return (
    <Panes id="device">
      <Panel id="run" defaultSize={400} minSize={340}>
        <RunPane device={device} live={live} checklist={checklist} />
      </Panel>
      <Divider />
      <Panel id="device" minSize={600}>
        {/* A wide screen needs the whole width, so its elements go below it. */}
        <Panes
          id={isLandscape ? 'screen-wide' : 'screen'}
          orientation={isLandscape ? 'vertical' : 'horizontal'}
        >
          <Panel id="screen" minSize={isLandscape ? 240 : 340}>
            <DevicePane
              liveDevice={liveDevice}
              pointing={pointing}
              outline={
                aimed?.bounds ??
                (edit?.values.x === undefined
                  ? live && waitingStep(live.run)?.proposal.target?.bounds
                  : around({ x: Number(edit.values.x), y: Number(edit.values.y) }))
              }
              selects={inspects}
              onAim={edit ? (aim) => retarget(edit, aim) : recording?.isPicking ? pick : undefined}
              tools={tools}
            />
          </Panel>
          {showsElements && <Divider />}
          {showsElements && (
            <Panel id="elements" defaultSize={isLandscape ? '36%' : '45%'} minSize={isLandscape ? 180 : 250}>
              <ElementPane
                screen={frame?.screen}
                pointing={{ ...pointing, select: selectInTree }}
                isWide={isLandscape}
                onActivate={({ index }) => onAct?.({ action: 'tap', index })}
              >
                {pointing.selected && !driven && (
                  <ElementActions
                    key={pointing.selected.index}
                    element={pointing.selected}
                    hasMouse={device.capabilities.includes('mouse')}
                    onAct={onAct}
                    onCheck={onCheck}
                  />
                )}
              </ElementPane>
            </Panel>
          )}
        </Panes>
      </Panel>
    </Panes>
  );
}
