import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { type ActionName, definitionOf } from '#shared/actions/catalogue';

// An action without a risk may still lose something, as `clear` does. So one that is not listed counts as destructive.
const LOSES_NOTHING: ActionName[] = [
  'scroll',
  'read_screen',
  'select_all',
  'hide_keyboard',
  'home',
  'recents',
  'notifications',
  'switch_app',
  'open_settings',
  'wake',
  'done',
];

/** For a tool that touches no device. */
export const LOCAL_READ: ToolAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  openWorldHint: false,
};

/** Clients decide by these whether to ask their user, so they describe the most that a call can do. */
export function annotationsOf(name: ActionName, { hasFolder }: { hasFolder: boolean }): ToolAnnotations {
  const { risk, args, onlyReads = false, targetKind } = definitionOf(name);
  const mayHarm = risk !== 'none' || (hasFolder && 'out' in args.shape);
  // Reading a window may scroll it, or replace the clipboard.
  const readOnlyHint = !mayHarm && onlyReads && targetKind !== 'window';
  return {
    readOnlyHint,
    destructiveHint: !readOnlyHint && (mayHarm || !LOSES_NOTHING.includes(name)),
    // An app may show anything, and reach any server.
    openWorldHint: name !== 'done',
  };
}
