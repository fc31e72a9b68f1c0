import { type ReactNode, useState } from 'react';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import { ProblemText, Spinner } from './messages';

export interface Task {
  busy: boolean;
  /** `work` gives the sentence to show when it has succeeded. */
  start: (doing: string, work: () => Promise<string>) => void;
  status: ReactNode;
}

/** One slow request at a time, with what came of it shown inside the dialog. */
export function useTask(): Task {
  const [{ doing, done, problem }, setState] = useState<{
    doing?: string;
    done?: string;
    problem?: ErrorInfo;
  }>({});
  const start: Task['start'] = (now, work) => {
    setState({ doing: now });
    work().then(
      (sentence) => setState({ done: sentence }),
      (error: unknown) => setState({ problem: errorInfoOf(error) }),
    );
  };
  const status = problem ? (
    <div className="notice bad" role="alert">
      <ProblemText problem={problem} />
    </div>
  ) : (
    (doing ?? done) && (
      <p className={`notice row ${doing ? 'neutral' : 'good'}`} role="status">
        {doing && <Spinner />}
        {doing ?? done}
      </p>
    )
  );
  return { busy: doing !== undefined, start, status };
}
