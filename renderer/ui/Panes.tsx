import type { JSX, ReactNode } from 'react';
import { Group, Separator, useDefaultLayout } from 'react-resizable-panels';

export function Panes({ id, children }: { id: string; children: ReactNode }): JSX.Element {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group id={id} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {children}
    </Group>
  );
}

export const Divider = (): JSX.Element => <Separator className="divider" aria-label="Resize the panes" />;
