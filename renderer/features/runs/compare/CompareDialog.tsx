import { X } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { loadRuns } from '../../../stores/library-store';
import { IconButton } from '../../../ui/Button';
import { closeAround, Modal } from '../../../ui/Modal';
import { Comparison } from './Comparison';
import { RunChooser } from './RunChooser';
import './compare.css';

export function CompareDialog({ id, onClose }: { id: string; onClose: () => void }): JSX.Element {
  const [other, setOther] = useState<string>();
  useEffect(() => void loadRuns(), []);
  return (
    <Modal title="Compare runs" large onClose={onClose}>
      <div className="compare">
        {other === undefined ? (
          <RunChooser id={id} onChoose={setOther} />
        ) : (
          <Comparison ids={[id, other]} onChooseAgain={() => setOther(undefined)} />
        )}
      </div>
      <IconButton icon={X} label="Close" onClick={({ currentTarget }) => closeAround(currentTarget)} />
    </Modal>
  );
}
