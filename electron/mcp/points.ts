import type { DeviceAction } from '#shared/actions/catalogue';
import type { Screen } from '#shared/screen/model';

export const isCoordinate = (argument: string): boolean => /^[xy][12]?$/.test(argument);

/** An action whose points were measured on an image of that width, with them in the device's pixels. */
export function inDevicePixels(action: DeviceAction, imageWidth: number, screen: Screen): DeviceAction {
  const convert = (args: object): object =>
    Object.fromEntries(
      Object.entries(args).map(([name, value]: [string, unknown]) => [
        name,
        isCoordinate(name) && typeof value === 'number'
          ? Math.round((value * screen.width) / imageWidth)
          : value,
      ]),
    );
  return (
    action.action === 'composite' ? { ...action, steps: action.steps.map(convert) } : convert(action)
  ) as DeviceAction;
}

/** What an agent must know to point at something on an image that has not the screen's size. */
export function scaleNote(image: { width: number; height: number }, screen: Screen): string | undefined {
  if (image.width === screen.width) return undefined;
  return `The image is ${image.width}x${image.height}, and the screen ${screen.width}x${screen.height}. With x and y from the image, also give "image_width": ${image.width}. Points in text are in the screen's pixels, and need none.`;
}
