import type { JSX } from 'react';
import { ElementChanges } from '../../../components/screen/ElementChanges';
import { ElementPane } from '../../../components/screen/ElementPane';
import type { Inspection } from './inspection';

export function ElementsTab({ inspection }: { inspection: Inspection }): JSX.Element {
  const { screen, pointing, changes, pointAt } = inspection;
  return (
    <>
      <ElementPane screen={screen} pointing={pointing} />
      {changes && (
        <details className="step-changes" open>
          <summary>
            What the step changed <span className="badge neutral">{changes.length}</span>
          </summary>
          <ElementChanges changes={changes} onPoint={pointAt} />
        </details>
      )}
    </>
  );
}
