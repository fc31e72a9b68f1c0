import type { z } from 'zod';
import { appActions } from './app-actions';
import { composite } from './composite';
import { conditionActions } from './condition-actions';
import { controlActions } from './control-actions';
import type { ActionDefinition } from './definition';
import { deviceActions } from './device-actions';
import { displayActions } from './display-actions';
import { screenActions } from './screen-actions';
import { skills } from './skills';
import { textActions } from './text-actions';

/**
 * Every action, once. The prompt, reply validation, command-line commands and reference page derive from this; the type
 * checker demands an executor for each entry.
 */
export const catalogue = {
  ...screenActions,
  ...controlActions,
  composite,
  ...textActions,
  ...appActions,
  ...displayActions,
  ...deviceActions,
  ...conditionActions,
  ...skills,
};

export type ActionName = keyof typeof catalogue;
export type ActionOf<Name extends ActionName> = { action: Name } & ArgsOf<Name>;
export type Action = { [Name in ActionName]: ActionOf<Name> }[ActionName];
/** An action that does something, which is all but `done` and `ask_user`. */
export type DeviceAction = Exclude<Action, { action: 'done' | 'ask_user' }>;

// Mapping over the keys drops the index signature that zod gives an object with none.
type ArgsOf<Name extends ActionName, Args = z.infer<(typeof catalogue)[Name]['args']>> = {
  [Key in keyof Args as string extends Key ? never : Key]: Args[Key];
};

export const actionNames = Object.keys(catalogue) as ActionName[];

const ONLY_IN_A_RUN: ActionName[] = ['done', 'ask_user', 'remember'];
/** What a person can do manually or on the command line. */
export const commandActions = actionNames.filter((name) => !ONLY_IN_A_RUN.includes(name));

export const definitionOf = (action: ActionName): ActionDefinition => catalogue[action];
