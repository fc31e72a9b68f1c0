import { Minus, Pencil, Plus } from 'lucide-react';
import type { JSX } from 'react';
import { type ElementChange, formatElement } from '#shared/screen/difference';
import { Mark } from '../../ui/messages';
import './element-changes.css';

const MAX_SHOWN = 300;

const looks = {
  added: { Icon: Plus, tone: 'good', name: 'Added' },
  removed: { Icon: Minus, tone: 'bad', name: 'Removed' },
  changed: { Icon: Pencil, tone: 'warn', name: 'Changed' },
};

interface ElementChangesProps {
  changes: ElementChange[];
  /** Told of the change under the pointer or the focus, and of nothing when that leaves. */
  onPoint?: (change: ElementChange | undefined) => void;
}

export function ElementChanges({ changes, onPoint }: ElementChangesProps): JSX.Element {
  if (changes.length === 0) return <p className="element-changes muted">The elements are the same.</p>;
  return (
    <ul className="element-changes" aria-label="Element changes">
      {changes.slice(0, MAX_SHOWN).map((change, position) => {
        const { Icon, tone, name } = looks[change.kind];
        return (
          <li
            key={position}
            tabIndex={onPoint && 0}
            onMouseEnter={() => onPoint?.(change)}
            onMouseLeave={() => onPoint?.(undefined)}
            onFocus={() => onPoint?.(change)}
            onBlur={() => onPoint?.(undefined)}
          >
            <Mark icon={Icon} tone={tone} label={name} />
            <div>
              {change.kind === 'changed' && <del className="muted">{formatElement(change.before)}</del>}
              <p>{formatElement(change.kind === 'removed' ? change.before : change.after)}</p>
            </div>
          </li>
        );
      })}
      {changes.length > MAX_SHOWN && <li className="muted">And {changes.length - MAX_SHOWN} more.</li>}
    </ul>
  );
}
