import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, JSX } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** The key that does the same, shown on the button. */
  shortcut?: string;
}

export function Button({ variant, icon: Icon, shortcut, children, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type="button" className={`button ${variant ?? ''}`} aria-keyshortcuts={shortcut} {...rest}>
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, ...rest }: IconButtonProps): JSX.Element {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button
      type="button"
      className="button quiet icon-only"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={title}
      {...rest}
    >
      <Icon />
    </button>
  );
}
