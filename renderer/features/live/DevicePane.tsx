import {
  ChevronLeft,
  Circle,
  Zap,
  MousePointerClick,
  RefreshCw,
  RotateCw,
  ScanSearch,
  Square,
} from 'lucide-react';
import { type JSX, useState } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import { supports } from '#shared/actions/support';
import type { DeviceInfo } from '#shared/devices';
import type { Bounds } from '#shared/geometry';
import type { Frame } from '#shared/screen/model';
import { useMirror } from '../../components/mirror/use-mirror';
import { AnnotatedScreen } from '../../components/screen/AnnotatedScreen';
import { BoxesToggle } from '../../components/screen/BoxesToggle';
import type { Pointing } from '../../components/screen/pointing';
import { boxOf, pointOf } from '../../components/screen/screen-point';
import { openDialog } from '../../stores/app-store';
import { refresh, type DeviceViewState } from '../../stores/device-store';
import type { TargetRef } from '../../stores/edit-store';
import { queue } from '../../stores/manual-input';
import { Button, IconButton } from '../../ui/Button';
import { useKey } from '../../ui/keys';
import { Failure, Loading, Spinner } from '../../ui/messages';
import { AddressBar } from './AddressBar';
import { Tunnels } from './Tunnels';
import { aimOf, useScreenInput } from './use-screen-input';

const KEYS = [
  { action: 'back', icon: ChevronLeft, label: 'Back' },
  { action: 'home', icon: Circle, label: 'Home' },
  { action: 'recents', icon: Square, label: 'Recent apps' },
  { action: 'rotate', icon: RotateCw, label: 'Rotate' },
] as const;

interface DevicePaneProps {
  device: DeviceInfo;
  frame?: Frame;
  sight: DeviceViewState;
  pointing: Pointing;
  outline?: Bounds;
  /** Whether a goal is driving the device, so that the person only watches. */
  driven: boolean;
  /** Missing while the person cannot act. */
  onAct?: (action: DeviceAction) => void;
  /** Set while a click chooses something: a proposal's new target, or what to check. */
  onAim?: (aim: TargetRef) => void;
}

export function DevicePane({
  device,
  frame,
  sight,
  pointing,
  outline,
  driven,
  onAct,
  onAim,
}: DevicePaneProps): JSX.Element {
  const [inspects, setInspects] = useState(false);
  const problem = device.problem ?? sight.problem;
  const busy = sight.reading || sight.acting;
  const isOurs = !driven && !device.problem;
  const reload = (): void => void refresh(device.id);
  const picture = sight.backends?.picture;
  const mirror = useMirror(
    device.id,
    device.capabilities.includes('video') && picture !== undefined && !picture.fallback,
    isOurs && !sight.acting ? reload : undefined,
  );
  const click = (action: DeviceAction): void => queue(device.id, action, sight.frame);
  const hand = useScreenInput(
    frame?.screen,
    device.capabilities,
    inspects || driven ? undefined : { act: onAct, click, queue: (action) => queue(device.id, action) },
  );
  useKey('f', reload, isOurs);
  useKey('k', () => openDialog('actions'), isOurs);

  return (
    <section className="pane screen-pane" aria-label="Screen" aria-busy={busy}>
      <header>
        <h2>Screen</h2>
        {picture && !problem && (
          <span
            className={`badge ${mirror.ratio ? 'good' : 'neutral'}`}
            title={mirror.ratio ? picture.name : (picture.fallback ?? mirror.failure)}
          >
            {mirror.ratio ? 'Live' : 'Screenshot'}
          </span>
        )}
        {busy && frame && <Spinner />}
        <span className="spacer muted ellipsis">{sight.progress}</span>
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
            onClick={() => setInspects(true)}
          >
            <ScanSearch /> Inspect
          </button>
        </div>
        <BoxesToggle />
        <IconButton icon={RefreshCw} label="Refresh" shortcut="F" disabled={!isOurs} onClick={reload} />
      </header>
      {problem ? (
        <Failure problem={problem}>{isOurs && <Button onClick={reload}>Try again</Button>}</Failure>
      ) : frame ? (
        <>
          <AnnotatedScreen
            frame={frame}
            pointing={pointing}
            outline={outline}
            mirror={mirror}
            hand={
              onAim
                ? {
                    onPointerUp: (event) =>
                      onAim(
                        aimOf(
                          { element: boxOf(event, frame.screen), from: pointOf(event, frame.screen) },
                          frame.screen,
                        ),
                      ),
                  }
                : hand
            }
          />
          <footer>
            {KEYS.filter(({ action }) => supports(action, device.capabilities)).map(({ action, ...look }) => (
              <IconButton
                key={action}
                {...look}
                disabled={driven}
                onClick={() => queue(device.id, { action })}
              />
            ))}
            {frame.screen.url !== undefined && (
              <AddressBar key={frame.screen.url} url={frame.screen.url} disabled={driven} onAct={onAct} />
            )}
            <Button
              variant="quiet"
              icon={Zap}
              shortcut="K"
              disabled={driven}
              onClick={() => openDialog('actions')}
            >
              All actions
            </Button>
          </footer>
        </>
      ) : (
        <Loading>Reading the screen…</Loading>
      )}
      <Tunnels />
    </section>
  );
}
