import { X } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import { dismissTransfer, useTransfer } from '../../../stores/transfer-store';
import { useAlert } from '../../../ui/alert';
import { IconButton } from '../../../ui/Button';
import { Spinner } from '../../../ui/messages';
import './exports.css';

const SHOWN_MS = 15_000;

export function TransferNotice(): JSX.Element | null {
  const { doing, done } = useTransfer();
  // An error takes the same corner.
  const isCovered = useAlert((state) => state.alert !== undefined);
  useEffect(() => {
    if (done?.warnings.length !== 0) return;
    const timer = setTimeout(dismissTransfer, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [done]);

  if (isCovered || (!doing && !done)) return null;
  const tone = done ? (done.warnings.length > 0 ? 'warn' : 'good') : 'active';
  return (
    <div className={`alert transfer ${tone}`} role="status" aria-label="Export or import">
      {done ? (
        <>
          <div className="problem">
            <strong>{done.text}</strong>
            {done.file && <code>{done.file}</code>}
            {done.warnings.map((warning) => (
              <span key={warning}>{warning}</span>
            ))}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={dismissTransfer} />
        </>
      ) : (
        <p className="row">
          <Spinner /> {doing}
        </p>
      )}
    </div>
  );
}
