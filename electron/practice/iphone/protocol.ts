import { z } from 'zod';
import type { IPhone } from './iphone';

const STATUSES = {
  'invalid argument': 400,
  'invalid element state': 400,
  'invalid selector': 400,
  'invalid session id': 404,
  'no such alert': 404,
  'no such element': 404,
  'stale element reference': 404,
  'unknown command': 404,
  'unknown method': 405,
  'session not created': 500,
  'unknown error': 500,
};

export class ProtocolError extends Error {
  readonly status: number;

  constructor(
    readonly error: keyof typeof STATUSES,
    message: string,
  ) {
    super(message);
    this.status = STATUSES[error];
  }
}

export interface IphoneSession {
  id: string;
  capabilities: Record<string, unknown>;
  /** By the id that a client was given: how to find the element again. */
  elements: Map<string, { page: string; position: number; type: string }>;
  recording?: { end: AbortController; file: Promise<unknown> };
}

export interface Command {
  phone: IPhone;
  session: IphoneSession;
  body: Record<string, unknown>;
  /** The parts of the path that a route leaves open. */
  parts: string[];
}

/** By method and path, in which `*` is any one part. */
export type Routes = Record<string, (command: Command) => unknown>;

export function argumentsOf<Shape extends z.ZodRawShape>(
  shape: Shape,
  body: unknown,
): z.infer<z.ZodObject<Shape>> {
  const parsed = z.object(shape).safeParse(body);
  if (parsed.success) return parsed.data;
  throw new ProtocolError('invalid argument', z.prettifyError(parsed.error));
}
