import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { FlowDiagnostic } from '#shared/flows/reports';

export const isFile = (file: string): Promise<boolean> =>
  stat(file).then(
    (found) => found.isFile(),
    () => false,
  );

export const beside = (flowFile: string, name: string): string => path.resolve(path.dirname(flowFile), name);

/** Relative, if it is under the current folder. */
export function shownPath(file: string): string {
  const relative = path.relative('', file);
  return relative.startsWith('..') || path.isAbsolute(relative) ? file : relative;
}

export const formatDiagnostic = ({ file, line, message, warning }: FlowDiagnostic): string =>
  `${shownPath(file)}:${line}: ${warning ? 'warning: ' : ''}${message}`;
