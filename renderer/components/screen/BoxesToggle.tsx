import { Hash } from 'lucide-react';
import type { JSX } from 'react';
import { create } from 'zustand';
import { IconButton } from '../../ui/Button';
import { useKey } from '../../ui/keys';

export const useBoxes = create(() => ({ shown: true }));

export function BoxesToggle(): JSX.Element {
  const { shown } = useBoxes();
  const toggle = (): void => useBoxes.setState({ shown: !shown });
  useKey('n', toggle);
  return <IconButton icon={Hash} label="Numbered boxes" shortcut="N" aria-pressed={shown} onClick={toggle} />;
}
