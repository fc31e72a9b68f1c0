import { Check, ClipboardCopy } from 'lucide-react';
import { type JSX, useState } from 'react';
import { report } from './alert';
import { Button } from './Button';
import { putDiagnosticsOnClipboard } from './clipboard';

export function DiagnosticsButton(): JSX.Element {
  const [copied, setCopied] = useState(false);
  return (
    <Button
      icon={copied ? Check : ClipboardCopy}
      aria-live="polite"
      onClick={() => void putDiagnosticsOnClipboard().then(() => setCopied(true), report)}
    >
      {copied ? 'Diagnostics copied' : 'Copy diagnostics'}
    </Button>
  );
}
