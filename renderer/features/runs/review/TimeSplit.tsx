import type { JSX } from 'react';
import { formatDuration, parties, type Times } from '#shared/runs/times';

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
