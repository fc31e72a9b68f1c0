import pLimit from 'p-limit';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import type { AgentClient } from '#shared/methods/agents';
import { MAX_REQUEST_BYTES } from '#shared/request-size';
import type { RunManager } from '../../runner/run-manager';
import { readUpTo } from '../../system/streams';
import { createServer } from '../server';
import { McpSession } from '../session';
import { toolHandlerOf } from '../tool-handler';
import { ABOUT_BLOBS } from './blob-routes';
import { Blobs } from './blobs';
import { refuse } from './replies';

/** All that belongs to one token. It has one session at a time, because clients seldom say that they have left. */
export class HttpClient {
  readonly blobs: Blobs;
  private readonly mutex = pLimit(1);
  private current?: { transport: StreamableHTTPServerTransport; session: McpSession };
  private isClosed = false;

  constructor(
    private readonly client: AgentClient,
    private readonly runs: RunManager,
  ) {
    this.blobs = new Blobs(runs.services.home, client.id);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let body: unknown;
    if (request.method === 'POST') {
      const bytes = await readUpTo(request.iterator({ destroyOnReturn: false }), MAX_REQUEST_BYTES);
      if (!bytes)
        return refuse(
          response,
          413,
          `A call may have ${MAX_REQUEST_BYTES / 1024 ** 2} MB. Send files as blobs.`,
        );
      try {
        body = JSON.parse(String(bytes));
      } catch {
        return refuse(response, 400, 'The body is not JSON.');
      }
    }
    const isNew = isInitializeRequest(body);
    const transport = isNew ? await this.mutex(() => this.begin()) : this.current?.transport;
    if (!transport) return refuse(response, 404, 'There is no such session. Initialize a new one.');
    // The client is gone, so a waiting proposal is withdrawn.
    response.on('close', () => {
      for (const { id: requestId } of response.writableFinished ? [] : [body].flat().filter(isJSONRPCRequest))
        transport.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
    });
    await transport.handleRequest(request, response, body);
  }

  async close(why: string): Promise<void> {
    this.isClosed = true;
    await this.mutex(() => this.end(why));
    await this.blobs.clear();
  }

  private async begin(): Promise<StreamableHTTPServerTransport | undefined> {
    await this.end('The agent connected again.');
    if (this.isClosed) return undefined;
    const { client, blobs } = this;
    const clientConfig = { name: () => client.name, devices: client.devices, resolve: blobs.resolve };
    const session = new McpSession(this.runs, clientConfig);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessionclosed: () => session.close('The agent disconnected.'),
    });
    await createServer(toolHandlerOf(session, blobs.named), ABOUT_BLOBS).connect(transport);
    this.current = { transport, session };
    return transport;
  }

  private async end(why: string): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.session.close(why);
    // The answer to a cancelled call is sent by the next turn of the event loop.
    await setImmediate();
    await current?.transport.close();
  }
}
