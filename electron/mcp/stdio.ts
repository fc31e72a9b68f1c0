import pLimit from 'p-limit';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  type CallToolResult,
  LoggingMessageNotificationSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import { connect } from 'node:net';
import { type ErrorInfo, messageOf } from '#shared/errors';
import { version } from '../../package.json';
import { RunManager } from '../runner/run-manager';
import type { Services } from '../services/services';
import { clientNameOf, createServer } from './server';
import { McpSession, stoppedByEngineer } from './session';
import { type ToolHandler, toolHandlerOf } from './tool-handler';
import { refusal } from './tool-results';
import { type Hello, readAddress } from './window-address';

const WINDOW_TIMEOUT_MS = 10_000;
/** The client has its own timeout, and cancels the call after it. */
const MAX_CALL_MS = 24 * 3600_000;

/** Serves one client on standard input and output, until it leaves or the signal aborts. */
export async function serveStdio(
  services: Services,
  options: Omit<Hello, 'key'>,
  signal: AbortSignal,
): Promise<void> {
  const handler: ToolProxy = new ToolProxy(services, options, () => clientNameOf(server), signal);
  const server = createServer(handler);
  await server.connect(new StdioServerTransport());
  await once(process.stdin, 'end', { signal }).catch(() => undefined);
  await handler.close();
  await server.close();
}

/**
 * Sends each call to the window if one is open by now, and else carries it out in this process. Clients start their
 * servers long before they call, and the user may open the window only when an action needs approving.
 */
class ToolProxy implements ToolHandler {
  private readonly mutex = pLimit(1);
  private window?: Client;
  private here?: McpSession;
  /** After a person has stopped the agent, closing the window must not start it again. */
  private stopped?: ErrorInfo;

  constructor(
    private readonly services: Services,
    private readonly options: Omit<Hello, 'key'>,
    private readonly name: () => string,
    private readonly signal: AbortSignal,
  ) {}

  async list(signal: AbortSignal): Promise<Tool[]> {
    const { window } = this;
    return window
      ? (await window.listTools({}, { signal })).tools
      : toolHandlerOf(this.session()).list(signal);
  }

  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    return this.mutex(async () => {
      signal.throwIfAborted();
      if (this.stopped) return refusal(this.stopped);
      const window = (this.window ??= await this.reachWindow());
      if (!window) return toolHandlerOf(this.session()).call(name, args, signal);
      await this.leaveHere();
      return window.callTool({ name, arguments: args }, undefined, { signal, timeout: MAX_CALL_MS }).then(
        (result) => result as CallToolResult,
        (error: unknown) =>
          refusal(
            this.stopped ?? {
              code: 'DISCONNECTED',
              message: `The Tapwarden window gave no answer (${messageOf(error)}).`,
              next: 'The action may have been done. Look at the screen before you continue.',
            },
          ),
      );
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.here?.close('The agent disconnected.'), this.window?.close()]);
  }

  private session(): McpSession {
    const { device, folder } = this.options;
    const clientConfig = { name: this.name, devices: device === undefined ? undefined : [device], folder };
    return (this.here ??= new McpSession(
      new RunManager(this.services, { signal: this.signal }),
      clientConfig,
    ));
  }

  private async leaveHere(): Promise<void> {
    const { here } = this;
    if (!here) return;
    this.here = undefined;
    await here.close('The agent continues in the window.');
    await this.services.devices.close();
  }

  private async reachWindow(): Promise<Client | undefined> {
    const address = await readAddress(this.services.home);
    if (!address) return undefined;
    const socket = connect(address.socket).on('error', () => undefined);
    const client = new Client({ name: this.name(), version });
    socket.on('close', () => void client.close());
    client.onclose = () => {
      socket.end();
      if (this.window === client) this.window = undefined;
    };
    client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => {
      this.stopped = stoppedByEngineer(String(params.data));
    });
    try {
      socket.write(`${JSON.stringify({ ...this.options, key: address.key })}\n`);
      await once(socket, 'data', { signal: AbortSignal.timeout(WINDOW_TIMEOUT_MS) });
      // Its framing, a message to a line, is the same both ways.
      await client.connect(new StdioServerTransport(socket, socket), { timeout: WINDOW_TIMEOUT_MS });
      return client;
    } catch {
      // An app that was killed leaves its address behind.
      socket.destroy();
      return undefined;
    }
  }
}
