import type { JSX } from 'react';
import { CopyButton } from '../../ui/CopyButton';

export function CopyableText({
  label,
  text,
  copy,
}: {
  label: string;
  text: string;
  copy: string;
}): JSX.Element {
  return (
    <div className="row">
      <pre className="output spacer" tabIndex={0} role="group" aria-label={label}>
        {text}
      </pre>
      <CopyButton text={text} label={copy} />
    </div>
  );
}
