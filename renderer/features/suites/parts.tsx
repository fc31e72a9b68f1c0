import { PackageCheck } from 'lucide-react';
import type { JSX } from 'react';
import type { ErrorInfo } from '#shared/errors';
import { type Status, type StatusCounts, statuses, statusNames, statusTones } from '#shared/suites/suite';
import { show } from '../../stores/app-store';
import { Button } from '../../ui/Button';
import { Empty, Failure, Loading } from '../../ui/messages';

export const StatusBadge = ({ status, label }: { status: Status; label?: string }): JSX.Element => (
  <span className={`badge ${statusTones[status]}`}>{label ?? statusNames[status]}</span>
);

export const Counts = ({ counts }: { counts: StatusCounts }): JSX.Element => (
  <span className="counts">
    {statuses.map(
      (status) =>
        counts[status] !== undefined && (
          <StatusBadge
            key={status}
            status={status}
            label={`${counts[status]} ${statusNames[status].toLowerCase()}`}
          />
        ),
    )}
  </span>
);

export const Pending = ({ problem }: { problem?: ErrorInfo }): JSX.Element =>
  problem ? <Failure problem={problem} /> : <Loading>Reading the results…</Loading>;

export const NoSuites = (): JSX.Element => (
  <Empty icon={PackageCheck} title="No suite runs yet">
    <span>Each Run all and each “tapwarden test” is saved here, with its build.</span>
    <Button onClick={() => show('tests')}>Go to the tests</Button>
  </Empty>
);
