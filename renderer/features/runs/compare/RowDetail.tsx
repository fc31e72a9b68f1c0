import { ImageOff } from 'lucide-react';
import { type JSX, useMemo, useState } from 'react';
import { formatGap } from '#shared/compare/describe';
import type { ComparedStep } from '#shared/compare/moves';
import { pairKey, type Row } from '#shared/compare/rows';
import { type FramePair, treeDifferences } from '#shared/compare/screens';
import type { FrameFiles } from '#shared/runs/events';
import { formatCrash } from '#shared/runs/evidence';
import type { ElementChange } from '#shared/screen/difference';
import type { Frame, Screen } from '#shared/screen/model';
import { call } from '../../../api/client';
import { AnnotatedScreen, type Highlight } from '../../../components/screen/AnnotatedScreen';
import { ElementChanges } from '../../../components/screen/ElementChanges';
import type { Pointing } from '../../../components/screen/pointing';
import { type SavedFrame, useSavedFrame } from '../../../components/screen/saved-frame';
import { useLoaded } from '../../../ui/loaded';
import { Empty, Failure, Loading } from '../../../ui/messages';

type Moment = 'before' | 'after';

const NOT_POINTING: Pointing = { hover: () => undefined, select: () => undefined };

const filesOf = (move: ComparedStep | undefined, moment: Moment): FrameFiles | undefined =>
  move?.[moment] ?? move?.before ?? move?.after;

/** One row's two screens, with the differences of their pixels and of their elements. */
export function RowDetail({ ids, row }: { ids: [string, string]; row: Row }): JSX.Element {
  const [moment, setMoment] = useState<Moment>('after');
  const [pointed, point] = useState<ElementChange>();
  const [filesA, filesB] = [filesOf(row.a, moment), filesOf(row.b, moment)];
  const [a, b] = [useSavedFrame(ids[0], filesA), useSavedFrame(ids[1], filesB)];
  const [ours, theirs] = [a, b].map(({ frame, current }) => (current ? frame?.screen : undefined));
  const changes = useMemo(() => ours && theirs && treeDifferences(ours, theirs), [ours, theirs]);
  const marked = pointed && changes?.includes(pointed) ? [pointed] : (changes ?? []);
  const inA = marked.flatMap((change) =>
    'before' in change ? { ...change, bounds: change.before.bounds } : [],
  );
  const inB = marked.flatMap((change) =>
    'after' in change ? { ...change, bounds: change.after.bounds } : [],
  );

  return (
    <div className="compare-detail">
      <Side name="A" move={row.a} saved={a} moment={moment} highlights={inA} />
      <Side name="B" move={row.b} saved={b} moment={moment} highlights={inB} />
      <section aria-label="Pixel difference">
        <h3>Pixels</h3>
        {filesA && filesB && a.frame ? (
          <Pixels ids={ids} frames={[filesA, filesB]} screen={a.frame.screen} />
        ) : (
          <p className="muted">One of the two screens is missing.</p>
        )}
      </section>
      <section aria-label="Element differences">
        <div className="row">
          <h3>Elements, from A to B</h3>
          <span className="spacer" />
          <div className="segments" role="group" aria-label="Which screens of the step">
            <button aria-pressed={moment === 'before'} onClick={() => setMoment('before')}>
              Before
            </button>
            <button aria-pressed={moment === 'after'} onClick={() => setMoment('after')}>
              After
            </button>
          </div>
        </div>
        <div className="scrolls">
          {changes && !ours?.unreadable && !theirs?.unreadable ? (
            <ElementChanges changes={changes} onPoint={point} />
          ) : (
            a.current && b.current && <p className="muted">One of the two trees is missing.</p>
          )}
        </div>
      </section>
    </div>
  );
}

interface SideProps {
  name: string;
  move: ComparedStep | undefined;
  saved: SavedFrame;
  moment: Moment;
  highlights: Highlight[];
}

function Side({
  name,
  move,
  saved: { frame, problem, current },
  moment,
  highlights,
}: SideProps): JSX.Element {
  const aimed = current && moment === 'before' ? move : undefined;
  const said = move?.crash ? formatCrash(move.crash) : move?.message;
  return (
    <section aria-label={`Run ${name}`}>
      <h3 className="ellipsis" title={move?.words}>
        {name}
        {move && `: ${move.words}`}
      </h3>
      <p className={move?.crash ? 'crashed' : 'muted'} title={said}>
        {said}
      </p>
      {!filesOf(move, moment) ? (
        <Empty icon={ImageOff} title={move ? 'No screen was saved' : `${name} has no such step`} />
      ) : problem ? (
        <Failure problem={problem} />
      ) : frame ? (
        <AnnotatedScreen
          frame={frame}
          pointing={NOT_POINTING}
          highlights={highlights}
          outline={aimed?.target}
          path={aimed?.path}
        />
      ) : (
        <Loading>Opening…</Loading>
      )}
    </section>
  );
}

interface PixelsProps {
  ids: [string, string];
  frames: FramePair;
  screen: Screen;
}

function Pixels({ ids, frames, screen }: PixelsProps): JSX.Element {
  const { value, problem, current } = useLoaded(pairKey(frames), () =>
    call('runs.pixelDifference', { runs: ids, frames }),
  );
  if (problem) return <Failure problem={problem} />;
  if (!value || !current) return <Loading>Comparing…</Loading>;
  const { share, image, gap } = value;
  if (gap) return <p className="muted">Not compared: {formatGap[gap]}.</p>;
  const frame: Frame = { screen: { ...screen, elements: [] }, image };
  const amount = share < 0.001 ? 'Under 0.1' : (share * 100).toFixed(1);
  return (
    <>
      <p className="muted">{share > 0 ? `${amount}% of the pixels differ.` : 'The pixels are the same.'}</p>
      <AnnotatedScreen frame={frame} pointing={NOT_POINTING} />
    </>
  );
}
