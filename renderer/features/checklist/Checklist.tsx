import { X } from 'lucide-react';
import type { JSX } from 'react';
import { hideChecklist } from '../../stores/checklist-store';
import { IconButton } from '../../ui/Button';
import { DeviceItem } from './DeviceItem';
import { GoalItem } from './GoalItem';
import { ModelItem } from './ModelItem';
import './checklist.css';

export function Checklist(): JSX.Element {
  return (
    <section className="pane checklist" aria-label="Getting started">
      <header>
        <h2>Getting started</h2>
        <span className="spacer" />
        <IconButton icon={X} label="Hide the checklist" onClick={hideChecklist} />
      </header>
      <ol className="scrolls" tabIndex={0}>
        <GoalItem />
        <DeviceItem />
        <ModelItem />
      </ol>
    </section>
  );
}
