import { LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { ErrorInfo } from '#shared/errors';
import { DiagnosticsButton } from './DiagnosticsButton';

export const Spinner = (): JSX.Element => <LoaderCircle className="spin" />;

export function ProblemText({ problem }: { problem: ErrorInfo }): JSX.Element {
  return (
    <div className="problem">
      <strong>{problem.message}</strong>
      {problem.next && <span>{problem.next}</span>}
      <code>{problem.code}</code>
      {problem.code === 'INTERNAL' && (
        <div>
          <DiagnosticsButton />
        </div>
      )}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): JSX.Element {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: ReactNode }): JSX.Element {
  return (
    <div className="empty" role="status">
      <Spinner />
      {children}
    </div>
  );
}

export function Failure({ problem, children }: { problem: ErrorInfo; children?: ReactNode }): JSX.Element {
  return (
    <div className="empty" role="alert">
      <TriangleAlert />
      <ProblemText problem={problem} />
      {children}
    </div>
  );
}
