import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { definitionOf } from '#shared/actions/catalogue';
import { keyboardCovers } from '#shared/screen/model';
import type { ExecutionContext, ResolvedTarget } from '../actions/executor';
import { confined } from '../actions/host-files';
import { hideKeyboard } from '../actions/navigation';
import { refreshTarget, resolveTarget } from '../actions/target';
import type { Approval, Approved } from './approval';
import type { Proposal, StepContext } from './step';

interface ApprovedStep {
  proposal: Proposal;
  approved: Approved;
  scene: ResolvedTarget;
  signal: AbortSignal;
}

export function executionContext(
  { device, secrets, tunnels, log, screen: current }: StepContext,
  approval: Approval,
  { proposal, approved, scene, signal }: ApprovedStep,
): ExecutionContext {
  const [{ reader }, { action, by }, { host = {} }] = [current, approved, proposal];
  let recorded = scene.screen;
  const settle: ExecutionContext['settle'] = async (ready) => {
    const screen = await reader.settled(signal, ready);
    if (log.recording === 'action' && !isDeepStrictEqual(screen, recorded))
      await current.record(await reader.frameOf((recorded = screen), signal));
    return screen;
  };
  const partsBy = approval.checksPartsAs(approved);
  const context: ExecutionContext = {
    ...scene,
    ...host,
    device,
    secrets,
    tunnels,
    signal,
    settle,
    checkTarget: (inner, found) => approval.checkNewTarget(inner, found, proposal.by),
    checkPart:
      partsBy &&
      (async (part) => {
        const screen = await settle();
        approval.checkNewTarget(part, { screen, target: resolveTarget(part, screen) }, partsBy);
      }),
    hostPath: (given) =>
      host.resolve?.(given) ??
      (by === 'person' ? Promise.resolve(resolve(host.folder ?? '', given)) : confined(given, host.folder)),
    // The tree is needed only to find secrets, and a playing video has none to give.
    picture: async () =>
      secrets.any
        ? reader.picture(await reader.look(signal, scene.screen), signal)
        : device.capture.screenshot(signal),
    uncover: async (place) => {
      const { screen, target } = scene;
      const node = target.point ? undefined : screen.nodes[target.element?.node ?? -1];
      if (node && device.reach && definitionOf(action.action).targetKind !== 'list')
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
