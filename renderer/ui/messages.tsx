import { LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ComponentType, JSX, ReactNode } from 'react';
import type { ErrorInfo } from '#shared/errors';
import { DiagnosticsButton } from './DiagnosticsButton';

export const Spinner = (): JSX.Element => <LoaderCircle className="spin" />;

export const Mark = ({
  icon: Icon,
  tone,
  label,
}: {
  icon: ComponentType;
  tone: string;
  label: string;
}): JSX.Element => (
  <span className={`mark ${tone}`} role="img" aria-label={label} title={label}>
    <Icon />
  </span>
);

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

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): JSX.Element {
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
