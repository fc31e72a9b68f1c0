import type { ComponentProps, CSSProperties, JSX } from 'react';
import { areaOf, type Bounds, centreOf, heightOf, type Point, widthOf } from '#shared/geometry';
import { type Frame, isControl, isOnlyPixels, keyboardCovers, type Screen } from '#shared/screen/model';
import { useMedia } from '../../ui/loaded';
import type { Mirror } from '../mirror/use-mirror';
import { Bitmap } from './Bitmap';
import { useBoxes } from './BoxesToggle';
import type { Pointing } from './pointing';
import { boxOf } from './screen-point';
import './screen.css';

/** A part of the screen to draw attention to. */
export interface Highlight {
  bounds: Bounds;
  kind: 'added' | 'removed' | 'changed' | 'finding';
}

interface AnnotatedScreenProps {
  frame: Frame & { bitmap?: ImageBitmap };
  pointing: Pointing;
  /** The target of a proposal. */
  outline?: Bounds;
  highlights?: Highlight[];
  /** Where a finger went. */
  path?: Point[];
  /** Live video, drawn over the screenshot. */
  mirror?: Mirror;
  /** What the mouse and keys do, beyond selecting. */
  hand?: ComponentProps<'div'>;
}

function placed(bounds: Bounds, { width, height }: Screen): CSSProperties {
  const percent = (value: number, whole: number): string => `${(100 * value) / whole}%`;
  return {
    left: percent(bounds[0], width),
    top: percent(bounds[1], height),
    width: percent(widthOf(bounds), width),
    height: percent(heightOf(bounds), height),
  };
}

export function AnnotatedScreen({
  frame,
  pointing,
  outline,
  highlights = [],
  path,
  mirror,
  hand,
}: AnnotatedScreenProps): JSX.Element {
  const boxes = useBoxes((state) => state.shown);
  const { screen, image, bitmap } = frame;
  const { hovered, selected, hoveredNode, selectedNode, hover, select } = pointing;
  const plainNode = (hovered ? undefined : hoveredNode) ?? (selected ? undefined : selectedNode);
  // Small boxes come last, so that they are on top and can be clicked.
  const stacked = [...screen.elements].sort((a, b) => areaOf(b.bounds) - areaOf(a.bounds));

  const ratio = screen.width / screen.height || 0.45;
  // The video turns with the phone at once, and the boxes only when the screen has been read again.
  const turned = mirror?.ratio !== undefined && mirror.ratio > 1 !== ratio > 1;

  return (
    <div className="stage">
      <div
        className={`phone ${hand ? 'tappable' : ''} ${boxes ? '' : 'bare'}`}
        role="group"
        aria-label="Screenshot"
        data-turned={turned}
        data-square={screen.url !== undefined || isOnlyPixels(screen)}
        style={{ '--ratio': turned ? mirror.ratio : ratio } as CSSProperties}
        {...hand}
        onPointerDownCapture={(event) => {
          const element = boxOf(event, screen);
          select(element && screen.nodes[element.node]);
        }}
      >
        {bitmap ? (
          <Bitmap bitmap={bitmap} role="img" aria-label="The device's screen" />
        ) : image ? (
          <GalleryImage png={image} />
        ) : (
          !screen.secure && <p className="no-picture">There is no screenshot.</p>
        )}
        {mirror && <Video {...mirror} />}
        {screen.secure && <p className="no-picture">This app blocks screenshots. Its elements still work.</p>}
        {stacked.map((element) => (
          <div
            key={element.index}
            className="box"
            aria-hidden
            data-index={element.index}
            data-kind={isControl(element) ? 'control' : element.scrollable ? 'list' : 'text'}
            data-covered={keyboardCovers(screen, centreOf(element.bounds))}
            data-small={widthOf(element.bounds) < screen.width / 4 && element.bounds[0] > screen.width / 50}
            data-hovered={element === hovered}
            data-selected={element === selected}
            title={element.label || element.caption}
            style={placed(element.bounds, screen)}
            onMouseEnter={() => hover(screen.nodes[element.node])}
            onMouseLeave={() => hover()}
          >
            <span>{element.index}</span>
          </div>
        ))}
        {plainNode && <div className="box node" data-selected style={placed(plainNode.bounds, screen)} />}
        {highlights.map(({ bounds, kind }, at) => (
          <div key={at} className="highlight" data-kind={kind} style={placed(bounds, screen)} />
        ))}
        {outline && (
          <div
            className="outline"
            role="img"
            aria-label="Target of the action"
            style={placed(outline, screen)}
          />
        )}
        {path && <Gesture path={path} screen={screen} />}
      </div>
    </div>
  );
}

function Video({ attach, ratio }: Mirror): JSX.Element {
  return <canvas ref={attach} role="img" aria-label="Live video" hidden={ratio === undefined} />;
}

function GalleryImage({ png }: { png: Uint8Array }): JSX.Element {
  const ref = useMedia<HTMLImageElement>(png);
  return <img ref={ref} alt="The device's screen" draggable={false} />;
}

function Gesture({ path: [from, to], screen }: { path: Point[]; screen: Screen }): JSX.Element {
  const radius = Math.min(screen.width, screen.height) / 40;
  return (
    <svg className="gesture" viewBox={`0 0 ${screen.width} ${screen.height}`} aria-hidden>
      {from && to && <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} strokeWidth={radius / 2} />}
      {from && to && (
        <path
          d={`M ${-1.8 * radius} ${-radius} L 0 0 L ${-1.8 * radius} ${radius}`}
          transform={`translate(${to.x} ${to.y}) rotate(${(Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI})`}
          fill="none"
          strokeWidth={radius / 2}
        />
      )}
      {from && <circle cx={from.x} cy={from.y} r={radius} strokeWidth={radius / 4} />}
    </svg>
  );
}
