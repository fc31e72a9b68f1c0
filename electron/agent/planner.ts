import type { Action } from '../../shared/actions/catalogue';
import type { PlannerInfo } from '../../shared/runs/events';
import type { Check } from '../../shared/screen/checks';
import type { Screen } from '../../shared/screen/model';
import type { Journal } from '../runs/journal';

/** What came of the planner's last action. For a rejection, `message` is the person's reason. */
export interface Feedback {
  status: 'ok' | 'refused' | 'rejected';
  words: string;
  message: string;
  code?: string;
}

export interface Situation {
  screen: Screen;
  feedback?: Feedback;
  signal: AbortSignal;
}

export interface PlannerTools {
  journal: Journal;
  findApps: (name: string) => Promise<string[]>;
  /** Shows a reply while it is still arriving. */
  onThinking: (text: string) => void;
}

export type Move = { action: Action; think?: string; plan?: string[] } | { check: Check };

/** Proposes what to do next. One planner serves one run. */
export interface Planner {
  next(situation: Situation): Promise<Move>;
}

export interface PlannerChoice {
  info: PlannerInfo;
  create(goal: string, tools: PlannerTools): Planner;
}
