import type { Input, Pointers, TouchScreen } from '../../device';

/** What scrcpy and the `input` command can both do. */
export type Injector = Omit<Input, 'scroll' | 'pointers' | 'gesture'> & TouchScreen & { fingers: Pointers };
