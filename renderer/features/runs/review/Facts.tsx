import type { JSX, ReactNode } from 'react';
import { formatDuration, parties, type Times } from '../../../../shared/runs/times';

/** Names and values. A fact without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): JSX.Element {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function TimeSplit({ times }: { times: Times }): JSX.Element {
  return (
    <ul className="time-split">
      {parties.map((party) => (
        <li key={party} className={party}>
          <span className="dot" /> {party} {formatDuration(times[party])}
        </li>
      ))}
    </ul>
  );
}
