import { Check, Copy } from 'lucide-react';
import { type JSX, useState } from 'react';
import { report } from './alert';
import { IconButton } from './Button';

export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  return (
    <IconButton
      icon={copied === text ? Check : Copy}
      label={copied === text ? 'Copied' : label}
      onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text), report)}
    />
  );
}
