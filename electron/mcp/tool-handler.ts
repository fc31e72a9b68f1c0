import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { definitionOf } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import { commandActionsFor } from '#shared/actions/support';
import { issuesOf, newError, TapwardenError } from '#shared/errors';
import { Policy } from '../session/policy/policy';
import type { McpSession } from './session';
import { answerTo, refusal, textResult } from './tool-results';
import { LIST_DEVICES, optionsSchema, toolsFor } from './tools';

export interface ToolHandler {
  list(signal: AbortSignal): Promise<Tool[]>;
  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
}

/** Turns tool calls into a session's actions. `reword` may rewrite what the client is told. */
export function toolHandlerOf(session: McpSession, reword = (text: string): string => text): ToolHandler {
  const { preferences, secrets, log } = session.services;
  const present = (text: string): string => reword(secrets.mask(text));

  async function serve(
    name: string,
    args: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    if (name === LIST_DEVICES) {
      const devices = (await session.devices(signal)).map(({ capabilities, ...device }) => ({
        ...device,
        tools: commandActionsFor(capabilities),
      }));
      return textResult(JSON.stringify(devices));
    }
    const { data: options, error } = optionsSchema.safeParse(
      Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)),
    );
    if (!options) throw newError.INVALID_ACTION(`Bad arguments for ${name} (${issuesOf(error)}).`);
    const { device, expect = [], include_ui_tree: tree = true, image_width: imageWidth } = options;
    const action = parseAction({ ...args, action: name });
    if (action.action === 'done') {
      const { id, outcome, reason } = await session.conclude(device, action, expect, signal);
      return {
        ...textResult(present(JSON.stringify({ run: id, outcome, reason }))),
        isError: !['passed', 'unverified'].includes(outcome),
      };
    }
    if (
      action.action === 'ask_user' ||
      action.action === 'remember' ||
      definitionOf(action.action).needs === 'model'
    )
      throw newError.INVALID_ACTION(
        `${action.action} is only for Tapwarden's own planner.`,
        'Use a listed tool.',
      );
    const image =
      action.action === 'screenshot' && action.out === undefined && options.include_image !== false;
    const onlyLooks = action.action === 'screenshot' && action.out === undefined && !image;
    const turn = await (onlyLooks
      ? session.look(device, signal)
      : session.act(device, { action, imageWidth }, signal));
    return answerTo(turn, { action: !onlyLooks, tree, image, fullSize: options.full_size }, present);
  }

  return {
    list: async (signal) =>
      toolsFor(
        await session.devices(signal),
        new Policy(await preferences.settings()),
        (await session.folder()) !== undefined,
      ),
    call: (name, args, signal) =>
      serve(name, args, signal).catch((thrown: unknown) => {
        if (!signal.aborted) log.fault(`The tool ${name.slice(0, 50)}`, thrown);
        const { problem } = TapwardenError.from(thrown);
        return refusal({ ...problem, message: present(problem.message) });
      }),
  };
}
