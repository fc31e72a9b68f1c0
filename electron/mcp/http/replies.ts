import type { ServerResponse } from 'node:http';

export function reply(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(value));
}

/** In JSON-RPC's shape, which clients show. The connection ends, so that a large body need not be read. */
export function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  response.setHeader('Connection', 'close');
  reply(response, status, { jsonrpc: '2.0', id: null, error: { code: -32000, message } });
}
