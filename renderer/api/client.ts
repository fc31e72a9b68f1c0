import {
  type Method,
  methods,
  type ServerEvent,
  serverEventSchema,
  type Params,
  replySchema,
  type Result,
  type Transport,
} from '#shared/contract';
import { TapwardenError } from '#shared/errors';
import { refuseLargeRequest } from '#shared/request-size';
import { report } from '../ui/alert';
import { socketTransport } from './socket-transport';

declare global {
  interface Window {
    /** Put there by Electron's preload script. */
    tapwarden?: Transport;
  }
}

const transport = window.tapwarden ?? socketTransport(report);

export async function call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
  // The WebSocket server would close the connection.
  refuseLargeRequest({ method, params });
  const reply = replySchema.parse(await transport.request({ method, params }));
  if ('problem' in reply) throw TapwardenError.fromProblem(reply.problem);
  return methods[method].result.parse(reply.result) as Result<Name>;
}

export function listen(onNotice: (notice: ServerEvent) => void): void {
  transport.listen((notice) => onNotice(serverEventSchema.parse(notice)));
}
