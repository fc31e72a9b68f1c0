import type { Element } from '#shared/screen/model';
import { ChevronLeft, Circle, Cloud, CloudOff, Zap, RefreshCw, RotateCw, Square } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import { supports } from '#shared/actions/support';
import type { Bounds } from '#shared/geometry';
import { openDialog } from '../../stores/app-store';
import { endSession, refresh } from '../../stores/device-store';
import type { TargetRef } from '../../stores/edit-store';
import { act, queue } from '../../stores/manual-input';
import { Button, IconButton } from '../../ui/Button';
import { report } from '../../ui/alert';
import { useKey } from '../../ui/keys';
import { Empty, Failure, Loading, Spinner } from '../../ui/messages';
import { useMirror } from '../mirror/use-mirror';
import { AnnotatedScreen } from '../screen/AnnotatedScreen';
import { BoxesToggle } from '../screen/BoxesToggle';
import type { Pointing } from '../screen/pointing';
import { boxOf, pointOf } from '../screen/screen-point';
import { AddressBar } from './AddressBar';
import { Tunnels } from './Tunnels';
import type { LiveDevice } from './use-live-device';
import { aimOf, useScreenInput } from './use-screen-input';
import './device.css';

const KEYS = [
  { action: 'back', icon: ChevronLeft, label: 'Back' },
  { action: 'home', icon: Circle, label: 'Home' },
  { action: 'recents', icon: Square, label: 'Recent apps' },
  { action: 'rotate', icon: RotateCw, label: 'Rotate' },
] as const;

interface DevicePaneProps {
  liveDevice: LiveDevice;
  pointing: Pointing;
  outline?: Bounds;
  /** Whether a click only selects an element. */
  selects?: boolean;
  /** Set while a click chooses something: a proposal's new target, or an element for a test. */
  onAim?: (aim: TargetRef, element: Element | undefined) => void;
  /** Takes the actions of the buttons, the address bar and the wheel, in place of the device. */
  onAction?: (action: DeviceAction) => void;
  /** Controls for the header. */
  tools: ReactNode;
  /** Controls below the screen. */
  children?: ReactNode;
}

export function DevicePane(props: DevicePaneProps): JSX.Element {
  const { liveDevice, pointing, outline, selects, onAim, onAction, tools, children } = props;
  const { device, view, frame, driven, seen } = liveDevice;
  const onAct = seen && (onAction ?? ((action: DeviceAction): void => act(seen, action)));
  const problem = device.problem ?? view.problem;
  const busy = view.reading || view.acting;
  const isOurs = !driven && !device.problem;
  const reload = (): void => void refresh(device.id);
  const picture = view.backends?.picture;
  const mirror = useMirror(
    device.id,
    device.capabilities.includes('video') && picture !== undefined && !picture.fallback && !problem,
    isOurs && !view.acting ? () => void refresh(device.id, device.onDemand) : undefined,
  );
  const click = (action: DeviceAction): void => queue(device.id, action, view.frame);
  const hand = useScreenInput(
    frame?.screen,
    device.capabilities,
    selects || driven ? undefined : { act: onAct, click, queue: (action) => queue(device.id, action) },
  );
  useKey('f', reload, isOurs);
  useKey('k', () => openDialog('actions'), isOurs);

  return (
    <section className="pane screen-pane" aria-label="Screen" aria-busy={busy}>
      <header>
        <h2 className="optional-title">Screen</h2>
        {picture && !problem && (
          <span
            className={`badge ${mirror.ratio ? 'good' : 'neutral'}`}
            title={mirror.ratio ? picture.name : (picture.fallback ?? mirror.failure)}
          >
            {mirror.ratio ? 'Live' : 'Screenshot'}
          </span>
        )}
        {busy && frame && <Spinner />}
        <span className="spacer muted ellipsis">{view.progress}</span>
        {tools}
        {device.onDemand && frame && !problem && (
          <IconButton
            icon={CloudOff}
            label="End the session"
            disabled={!isOurs || busy}
            onClick={() => void endSession(device.id).catch(report)}
          />
        )}
        <BoxesToggle />
        <IconButton icon={RefreshCw} label="Refresh" shortcut="F" disabled={!isOurs} onClick={reload} />
      </header>
      {problem?.code === 'NO_SESSION' ? (
        <Empty icon={Cloud} title="No session is open">
          <span>
            A session may cost money. A run starts one by itself, and ends it. One that you start ends when it
            is idle.
          </span>
          <Button variant="primary" disabled={!isOurs || busy} onClick={reload}>
            {busy || driven ? 'Waiting for a session…' : 'Start a session'}
          </Button>
        </Empty>
      ) : problem ? (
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
                    onWheel: hand?.onWheel,
                    onPointerUp: (event) => {
                      const element = boxOf(event, frame.screen);
                      onAim(aimOf({ element, from: pointOf(event, frame.screen) }, frame.screen), element);
                    },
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
                onClick={() => (onAction ? onAct?.({ action }) : queue(device.id, { action }))}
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
      {children}
      <Tunnels />
    </section>
  );
}
