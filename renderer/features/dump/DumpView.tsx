import { FileCode, FolderOpen } from 'lucide-react';
import type { JSX } from 'react';
import { Panel } from 'react-resizable-panels';
import { AnnotatedScreen } from '../../components/screen/AnnotatedScreen';
import { BoxesToggle } from '../../components/screen/BoxesToggle';
import { ElementPane } from '../../components/screen/ElementPane';
import { usePointing } from '../../components/screen/pointing';
import { chooseDump, useDump } from '../../stores/dump-store';
import { Button } from '../../ui/Button';
import { Empty, Loading } from '../../ui/messages';
import { Divider, Panes } from '../../ui/Panes';

/** The inspector on a saved dump, with no device. */
export function DumpView(): JSX.Element {
  const { name, frame, isOpening } = useDump();
  const pointing = usePointing(frame?.screen);
  if (!frame && isOpening) return <Loading>Reading the dump…</Loading>;
  if (!frame) {
    return (
      <Empty icon={FileCode} title="Inspect a saved dump">
        <span>
          Drop the XML of uiautomator or Appium here, with its screenshot if you have one. No device is
          needed.
        </span>
        <OpenButton />
      </Empty>
    );
  }
  return (
    <Panes id="dump">
      <Panel id="screen" minSize={340}>
        <section className="pane screen-pane" aria-label="Screen">
          <header>
            <h2 className="ellipsis">{name}</h2>
            <span className="spacer" />
            <OpenButton />
            <BoxesToggle />
          </header>
          <AnnotatedScreen frame={frame} pointing={pointing} />
        </section>
      </Panel>
      <Divider />
      <Panel id="elements" defaultSize="45%" minSize={250}>
        <ElementPane screen={frame.screen} pointing={pointing} />
      </Panel>
    </Panes>
  );
}

const OpenButton = (): JSX.Element => (
  <Button icon={FolderOpen} onClick={chooseDump}>
    Open files…
  </Button>
);
