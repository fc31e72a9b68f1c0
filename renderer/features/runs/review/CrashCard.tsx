import { Bug } from 'lucide-react';
import type { JSX } from 'react';
import { type Crash, formatCrash } from '#shared/runs/evidence';
import { CopyButton } from '../../../ui/CopyButton';

export function CrashCard({ crash }: { crash: Crash }): JSX.Element {
  return (
    <section className="crash notice bad" aria-label="Crash">
      <div className="row">
        <Bug />
        <h3 className="spacer">{formatCrash(crash)}</h3>
        <CopyButton text={crash.stack} label="Copy the stack" />
      </div>
      <pre tabIndex={0}>{crash.stack}</pre>
    </section>
  );
}
