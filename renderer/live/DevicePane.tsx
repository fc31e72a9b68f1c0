import {
  ChevronLeft,
  ChevronsDown,
  ChevronsUp,
  Circle,
  MousePointerClick,
  RefreshCw,
  ScanSearch,
} from 'lucide-react';
import { type JSX, useState } from 'react';
import type { DeviceAction } from '../../shared/actions/catalogue';
import type { DeviceInfo } from '../../shared/devices';
import type { Bounds, Point } from '../../shared/geometry';
import type { Element, Frame } from '../../shared/screen/model';
import { refresh, type Sight } from '../devices/device-store';
import { AnnotatedScreen } from '../screen/AnnotatedScreen';
import { BoxesToggle } from '../screen/BoxesToggle';
import type { Pointing } from '../screen/pointing';
import { Button, IconButton } from '../ui/Button';
import { useKey } from '../ui/keys';
import { Failure, Loading, Spinner } from '../ui/messages';

interface DevicePaneProps {
  device: DeviceInfo;
  frame?: Frame;
  sight: Sight;
  pointing: Pointing;
  outline?: Bounds;
  /** Whether a goal is driving the device, so that the person only watches. */
  driven: boolean;
  /** Missing while the person cannot act. */
  onAct?: (action: DeviceAction) => void;
}

export function DevicePane({
  device,
  frame,
  sight,
  pointing,
  outline,
  driven,
  onAct,
}: DevicePaneProps): JSX.Element {
  const [inspects, setInspects] = useState(false);
  const problem = device.problem ?? sight.problem;
  const busy = sight.reading || sight.acting;
  const canRefresh = !driven && !device.problem;
  const reload = (): void => void refresh(device.id);
  useKey('f', reload, canRefresh);

  const tap = (element: Element | undefined, point: Point): void =>
    onAct?.(element ? { action: 'tap', index: element.index } : { action: 'tap', ...point });
  const key = (action: DeviceAction): { disabled: boolean; onClick: () => void } => ({
    disabled: driven,
    onClick: () => onAct?.(action),
  });

  return (
    <section className="pane screen-pane" aria-label="Screen" aria-busy={busy}>
      <header>
        <h2>Screen</h2>
        {busy && frame && <Spinner />}
        <span className="spacer" />
        <div className="segments" role="group" aria-label="What a click on the screen does">
          <button
            aria-pressed={!inspects && !driven}
            disabled={driven}
            title="A click taps the element"
            onClick={() => setInspects(false)}
          >
            <MousePointerClick /> Tap
          </button>
          <button
            aria-pressed={inspects || driven}
            title="A click selects the element, as Alt and a click does"
            onClick={() => setInspects(true)}
          >
            <ScanSearch /> Inspect
          </button>
        </div>
        <BoxesToggle />
        <IconButton icon={RefreshCw} label="Refresh" shortcut="F" disabled={!canRefresh} onClick={reload} />
      </header>
      {problem ? (
        <Failure problem={problem}>{canRefresh && <Button onClick={reload}>Try again</Button>}</Failure>
      ) : frame ? (
        <>
          <AnnotatedScreen
            frame={frame}
            pointing={pointing}
            outline={outline}
            onTap={inspects || driven ? undefined : tap}
          />
          <footer>
            <IconButton icon={ChevronLeft} label="Back" {...key({ action: 'back' })} />
            <IconButton icon={Circle} label="Home" {...key({ action: 'home' })} />
            <IconButton icon={ChevronsUp} label="Scroll up" {...key({ action: 'scroll', direction: 'up' })} />
            <IconButton
              icon={ChevronsDown}
              label="Scroll down"
              {...key({ action: 'scroll', direction: 'down' })}
            />
          </footer>
        </>
      ) : (
        <Loading>Reading the screen…</Loading>
      )}
    </section>
  );
}
