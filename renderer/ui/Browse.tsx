import { FolderOpen } from 'lucide-react';
import type { JSX } from 'react';
import { call } from '../api/client';
import { report } from './alert';
import { IconButton } from './Button';

/** Only the desktop has a dialog that gives a path. */
export function Browse({
  label,
  extensions,
  onPaths,
}: {
  label: string;
  extensions: string[];
  onPaths: (paths: string[]) => void;
}): JSX.Element | undefined {
  const browse = (): void =>
    void call('dialogs.chooseFiles', { extensions }).then(
      (paths) => paths.length > 0 && onPaths(paths),
      report,
    );
  return window.tapwarden && <IconButton icon={FolderOpen} label={label} onClick={browse} />;
}
