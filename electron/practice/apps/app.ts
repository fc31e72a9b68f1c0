import type { Visit } from '../state';
import type { Icon } from '../ui/icons';

type Handler = () => void;

export interface Button {
  label: string;
  id: string;
  onTap: Handler;
}

export interface Badge {
  colour: string;
  /** Without one, the badge shows the row's initial. */
  icon?: Icon;
}

export type Row =
  | {
      kind: 'link';
      title: string;
      summary?: string;
      badge?: Badge;
      button?: Button;
      onTap?: Handler;
      onHold?: Handler;
    }
  | { kind: 'switch' | 'radio'; title: string; summary?: string; on: boolean; onTap: Handler }
  | { kind: 'field'; id: string; hint: string; password?: boolean; digitsOnly?: boolean }
  | ({ kind: 'button'; disabled?: boolean; quiet?: boolean } & Button)
  | { kind: 'heading' | 'note' | 'error'; text: string }
  | { kind: 'wheel'; id: string; options: string[]; value: string; onChange: (value: string) => void }
  | { kind: 'picture'; badge: Badge };

export interface Dialog {
  title: string;
  message: string;
  buttons: Omit<Button, 'id'>[];
}

export interface Page {
  title: string;
  /** Shown under a home screen's title. */
  summary?: string;
  rows: Row[];
  /** The launcher's grid, drawn in place of a toolbar and rows. */
  icons?: { label: string; badge: Badge; onTap: Handler }[];
  toolbarButton?: Button;
  floatingButton?: Button;
  dialogs?: Record<string, Dialog>;
  onEnter?: Handler;
  onRotate?: Handler;
}

/** What a page can see and do. */
export interface Context<Data> {
  data: Data;
  visit: Visit;
  settings: Record<string, string>;
  field: (id: string) => string;
  open: (page: string, subject?: string, fields?: Record<string, string>) => Visit;
  /** Leaves only the app's first page on its stack. */
  restart: Handler;
  close: Handler;
  unlock: Handler;
  launch: (app: string) => void;
  /** The apps that are open. */
  running: string[];
  crash: (exception: string, frames: string[]) => void;
}

export interface App<Data = unknown> {
  id: string;
  label: string;
  badge: Badge;
  activity: string;
  system: boolean;
  /** Android's own by default. */
  version?: { name: string; code: number };
  /** The runtime permissions that it asks for. */
  permissions?: string[];
  /** How little it reports to accessibility services, if it does not use Android's own views. */
  semantics?: 'sparse' | 'none';
  /** The page that answers an intent's action or link, if one does. */
  resolve?: (action: string, link: string) => [page: string, subject?: string] | undefined;
  freshData: () => Data;
  pages: { main: (context: Context<Data>) => Page } & Record<string, (context: Context<Data>) => Page>;
}

/** Apps differ in their data, which the phone stores without looking at it. */
export const defineApp = <Data>(app: App<Data>): App => app as unknown as App;
