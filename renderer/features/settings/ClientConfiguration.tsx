import type { JSX } from 'react';
import { CopyButton } from '../../ui/CopyButton';

/** In the form that most MCP clients read. */
export function ClientConfiguration({ label, server }: { label: string; server: object }): JSX.Element {
  const text = `{"mcpServers": {"tapwarden": ${JSON.stringify(server, null, 1).replace(/\n */g, ' ')}}}`;
  return (
    <div className="row">
      <pre className="output spacer" tabIndex={0} role="group" aria-label={label}>
        {text}
      </pre>
      <CopyButton text={text} label="Copy the configuration" />
    </div>
  );
}
