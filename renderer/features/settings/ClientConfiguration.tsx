import type { JSX } from 'react';
import { CopyableText } from './CopyableText';

/** In the form that most MCP clients read. */
export function ClientConfiguration({ label, server }: { label: string; server: object }): JSX.Element {
  const text = `{"mcpServers": {"tapwarden": ${JSON.stringify(server, null, 1).replace(/\n */g, ' ')}}}`;
  return <CopyableText label={label} text={text} copy="Copy the configuration" />;
}
