import type { Readable } from 'node:stream';
import type { ActionName, ActionOf, DeviceAction } from '#shared/actions/catalogue';
import type { Point } from '#shared/geometry';
import type { Screen } from '#shared/screen/model';
import type { Device } from '../devices/device';
import type { Tunnels } from '../devices/tunnels';
import type { Secrets } from '../storage/secrets';
import type { Target } from './target';

export interface ResolvedTarget {
  screen: Screen;
  target: Target;
}

/** What an action may use of this computer. */
export interface HostIo {
  /** The folder for relative paths. The command line has none, and uses its current folder. */
  folder?: string;
  /** Resolves a path, in place of `folder`. */
  resolve?: (path: string) => Promise<string>;
  /** Whether the caller wants screenshots as bytes, and not as files. */
  returnsImages?: boolean;
  stdin?: Readable;
  onProgress?: (bytes: number) => void;
}

export interface ExecutionContext extends ResolvedTarget, HostIo {
  device: Device;
  secrets: Secrets;
  tunnels: Tunnels;
  signal: AbortSignal;
  /** Resolves a path on this computer. Throws if the caller may not use it. */
  hostPath: (path: string) => Promise<string>;
  /** For a skill that finds its target as it goes: throws if the policy would deny that, or ask about it. */
  checkTarget: (action: DeviceAction, scene: ResolvedTarget) => void;
  /** For a part of a composite, where a rule may still refuse it: reads the screen, and throws if one does. */
  checkPart?: (part: DeviceAction) => Promise<void>;
  picture: () => Promise<Uint8Array>;
  /** Waits for a settled screen, and up to a deadline for one that is `ready`. */
  settle: (ready?: (screen: Screen) => boolean) => Promise<Screen>;
  /** Hides the keyboard if it covers the target, and returns the target as it is afterwards. */
  uncover: (place: (scene: ResolvedTarget) => Point) => Promise<ResolvedTarget>;
}

/** The complete output of an action. A planner and the log get only the start of `text`. */
export interface ActionOutput {
  text: string;
  /** What belongs on standard error. */
  diagnostics?: string;
  data?: Record<string, unknown>;
  /** PNGs, for a host that `returnsImages`. */
  images?: Uint8Array[];
}

export interface ActionResult {
  output?: ActionOutput;
  path?: Point[];
  /** The screen afterwards, if the executor has already waited for it. */
  settled?: Screen;
  /** What to wait for afterwards. */
  ready?: (after: Screen) => boolean;
  /** Reads the effect back and says what happened. Throws if the action did not work. */
  confirm?: (after: Screen) => string | undefined | Promise<string>;
}

export const resultMessage = (sentence: string): ActionResult => ({ confirm: () => sentence });

/** The result of an action whose output is one text, which gets a line end. */
export const resultOutput = (text: string, data: ActionOutput['data']): ActionResult => ({
  output: { text: `${text}\n`, data },
});

export type Executor<Name extends ActionName> = (
  action: ActionOf<Name>,
  context: ExecutionContext,
) => Promise<ActionResult>;

export type Executors = { [Name in ActionName]: Executor<Name> };
