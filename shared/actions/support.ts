import { type Capability, notSupported } from '../capabilities';
import { type Argument, argumentsOf } from './arguments';
import { type Action, type ActionName, definitionOf, commandActions } from './catalogue';

const lackFor = (name: ActionName, has: readonly Capability[]): Capability | undefined =>
  definitionOf(name).requires?.find((capability) => !has.includes(capability));

function lackForArgument(
  name: ActionName,
  argument: string,
  has: readonly Capability[],
): Capability | undefined {
  const { targetKind, argsRequire } = definitionOf(name);
  const namesElement =
    argument === 'index' || argument === 'id' || (argument === 'text' && targetKind === 'pointer');
  const needed =
    namesElement || (targetKind === 'field' && /^[xy]$/.test(argument)) ? 'tree' : argsRequire?.[argument];
  return needed && !has.includes(needed) ? needed : undefined;
}

export const supports = (name: ActionName, has: readonly Capability[]): boolean => !lackFor(name, has);

export const commandActionsFor = (has: readonly Capability[]): ActionName[] =>
  commandActions.filter((name) => supports(name, has));

export function descriptionFor(name: ActionName, has: readonly Capability[]): string {
  const { description, descriptionWithoutTree = description } = definitionOf(name);
  return has.includes('tree') ? description : descriptionWithoutTree;
}

export const argumentsFor = (name: ActionName, has: readonly Capability[]): Argument[] =>
  argumentsOf(name).filter((argument) => !lackForArgument(name, argument.name, has));

/** Throws if the device lacks something for the action, or for one of its arguments. */
export function requireSupport(
  action: Action,
  device: { name: string; capabilities: readonly Capability[] },
): void {
  const { action: name, ...args } = action;
  const lacking = lackFor(name, device.capabilities);
  if (lacking) throw notSupported(device.name, lacking, `do ${name}`);
  for (const [argument, value] of Object.entries<unknown>(args)) {
    const forIt = value === undefined ? undefined : lackForArgument(name, argument, device.capabilities);
    if (forIt) throw notSupported(device.name, forIt, `do ${name} with ${argument}`);
  }
}
