import { Bug } from 'lucide-react';
import type { JSX } from 'react';
import { call } from '../../api/client';
import { report } from '../../ui/alert';

/** Opens a filed issue in the person's browser. */
export function BugLink({ url, children }: { url: string; children?: string }): JSX.Element {
  return (
    <a
      className="badge active"
      href={url}
      title={url}
      target="_blank"
      rel="noreferrer"
      onClick={(event) => {
        if (!window.tapwarden) return;
        event.preventDefault();
        call('bugs.open', { url }).catch(report);
      }}
    >
      <Bug /> {children ?? 'Bug'} {url.replace(/.*\/(\d*)/, (_, number: string) => number && `#${number}`)}
    </a>
  );
}
