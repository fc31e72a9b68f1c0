import { abortable } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import type { AgentConfig } from '../agent/config';
import type { Agent } from '../agent/loop';
import type { PlannerFactory } from '../agent/planner';
import type { Device } from '../devices/device';
import type { Services } from '../services/services';
import type { RunSession, SessionOptions } from '../session/run-session';

export interface RunKindContext {
  services: Services;
  signal: AbortSignal;
  /** Opens the device. A kind checks its own input first, so that a usage error needs no device. */
  openDevice: () => Promise<Device>;
  /** Opens the planner for a session, and gives the session its model for actions. */
  openAgent: (session: RunSession, planner: PlannerFactory, agentConfig: AgentConfig) => Agent;
}

export interface RunPlan extends Omit<SessionOptions, 'signal' | 'onEvent' | 'onFrame'> {
  header: NonNullable<SessionOptions['header']>;
  /** Missing if the run is driven from outside, and ended with `session.end`. */
  run?: (session: RunSession) => Promise<RunResult>;
}

/** Throws if the run cannot begin. */
export type RunKind<Spec> = (spec: Spec, context: RunKindContext) => RunPlan | Promise<RunPlan>;

/** A secret that is missing is reported before anything runs. */
export async function requireSecrets(
  { secrets }: Services,
  text: string,
  signal: AbortSignal,
): Promise<void> {
  await abortable(secrets.reveal(text), signal).catch((error: unknown) => {
    signal.throwIfAborted();
    const { message, next } = TapwardenError.from(error);
    throw newError.USAGE(message, next);
  });
}
