import type { JSX } from 'react';
import { Group, type GroupProps, Separator, useDefaultLayout } from 'react-resizable-panels';

export function Panes({
  id,
  orientation,
  children,
}: Pick<GroupProps, 'orientation' | 'children'> & { id: string }): JSX.Element {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group id={id} orientation={orientation} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {children}
    </Group>
  );
}

export const Divider = (): JSX.Element => <Separator className="divider" aria-label="Resize the panes" />;
