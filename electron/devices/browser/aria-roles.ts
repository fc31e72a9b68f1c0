import type { Role } from '#shared/screen/model';

export const CONTROL_ROLES =
  /^(button|link|tab|option|treeitem|menuitem\w*|checkbox|radio|switch|combobox|slider|DisclosureTriangle|Date|DateTime|InputTime|ColorWell)$/i;

export const WIDGETS: Partial<Record<string, Role>> = {
  button: 'button',
  switch: 'switch',
  radio: 'radio',
  slider: 'slider',
  combobox: 'dropdown',
  image: 'image',
};
