import { resolve } from 'node:path';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { keyboardCovers } from '../../shared/screen/model';
import type { ExecutionContext, Host, Scene } from './executor';
import { confined } from './host-files';
import { hideKeyboard } from './navigation';
import type { Observer } from './observer';
import { refreshTarget } from './target';

export function executionContext(
  { action, by, host = {} }: { action: DeviceAction; by: 'planner' | 'person'; host?: Host },
  scene: Scene,
  observer: Observer,
  signal: AbortSignal,
  means: Pick<ExecutionContext, 'permit' | 'vet' | 'settle' | 'tunnels'>,
): ExecutionContext {
  const { device, secrets } = observer;
  const context: ExecutionContext = {
    ...scene,
    ...host,
    device,
    secrets,
    signal,
    ...means,
    hostPath: (given) =>
      host.resolve?.(given) ??
      (by === 'person' ? Promise.resolve(resolve(host.folder ?? '', given)) : confined(given, host.folder)),
    // The tree is needed only to find secrets, and a playing video has none to give.
    picture: async () =>
      secrets.any
        ? observer.picture(await observer.look(signal, scene.screen), signal)
        : device.capture.screenshot(signal),
    uncover: async (place) => {
      const { screen, target } = scene;
      const node = target.point ? undefined : screen.nodes[target.element?.node ?? -1];
      if (node && device.reach && definitionOf(action.action).aim !== 'list')
        return { screen, target: { ...target, point: await device.reach(node, place(scene), signal) } };
      if (!keyboardCovers(screen, place(scene))) return scene;
      const { ready, confirm } = await hideKeyboard(context);
      const now = await context.settle(ready);
      await confirm(now);
      // The page may have grown into the room that the keyboard left.
      return { screen: now, target: refreshTarget(action, target, screen, now) };
    },
  };
  return context;
}
