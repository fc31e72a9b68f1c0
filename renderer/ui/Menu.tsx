import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { JSX, ReactElement } from 'react';
import './menu.css';

export interface MenuItem {
  name: string;
  icon: LucideIcon;
  /** A second line that explains it. */
  purpose?: string;
  onSelect: () => unknown;
}

interface MenuProps extends Pick<DropdownMenu.DropdownMenuProps, 'open' | 'onOpenChange'> {
  items: (MenuItem | false)[];
  /** The button that opens it. */
  children: ReactElement;
}

export function Menu({ items, children, ...root }: MenuProps): JSX.Element {
  return (
    <DropdownMenu.Root modal={false} {...root}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Content
        className="menu"
        align="end"
        sideOffset={6}
        collisionPadding={8}
        // The menu may be inside a row that reacts to clicks and keys itself.
        onClick={(event) => event.stopPropagation()}
        onKeyDown={(event) => event.stopPropagation()}
      >
        {items.map(
          (item) =>
            item && (
              <DropdownMenu.Item
                key={item.name}
                aria-label={item.name}
                aria-description={item.purpose}
                onSelect={() => void item.onSelect()}
              >
                <item.icon />
                {item.name}
                {item.purpose && <span className="muted">{item.purpose}</span>}
              </DropdownMenu.Item>
            ),
        )}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
