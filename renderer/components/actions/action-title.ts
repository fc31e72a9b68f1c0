import type { ActionName } from '#shared/actions/catalogue';

export const actionTitle = (name: ActionName): string =>
  name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
