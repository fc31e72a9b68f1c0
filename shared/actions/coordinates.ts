import type { Action } from './catalogue';

export const isCoordinate = (argument: string): boolean => /^(to_)?[xy][12]?$/.test(argument);

/** An action whose points were measured on a scaled image, with them in the device's pixels. `scale` is the image's. */
export function inDevicePixels<Given extends Action>(action: Given, scale: number): Given {
  const convert = (args: object): object =>
    Object.fromEntries(
      Object.entries(args).map(([name, value]: [string, unknown]) => [
        name,
        isCoordinate(name) && typeof value === 'number' ? Math.round(value / scale) : value,
      ]),
    );
  const given: Action = action;
  return (
    given.action === 'composite' ? { ...given, steps: given.steps.map(convert) } : convert(given)
  ) as Given;
}
