import type { Action } from '../../../../shared/actions/catalogue';
import { TapwardenError } from '../../../../shared/errors';
import type { Screen } from '../../../../shared/screen/model';
import { shorten } from '../../../../shared/text';
import { type Budget, BudgetTracker, promptTokens } from '../../../models/budget';
import { Chat } from '../../../models/chat';
import type { ModelConfig } from '../../../models/model-config';
import { modelAssistant } from '../../../models/model-helpers';
import { ModelSession } from '../../../models/model-session';
import type { Intervention } from '../../../session/run-control';
import type { AgentConfig } from '../../config';
import type {
  Task,
  Feedback,
  PlannerOutput,
  Planner,
  PlannerFactory,
  PlannerInput,
  DeviceContext,
} from '../../planner';
import { formatChanges, formatPage } from './changes';
import { buildPrompt, replySchema } from './prompt';
import { parseReply } from './reply';
import { onDevice, type View, viewOf, wantsPicture } from './vision';

const [MAX_FACTS, MAX_HINTS, MAX_PLANNED] = [10, 5, 10];

export const modelPlanner = (config: ModelConfig, tuning: AgentConfig, budget: Budget): PlannerFactory => ({
  info: { kind: 'model', name: config.name },
  open(journal, onThinking = () => undefined) {
    const consultant = new ModelSession(
      new Chat(config, tuning),
      new BudgetTracker(budget),
      journal,
      onThinking,
    );
    return {
      assistant: modelAssistant(consultant),
      plan: (briefing) => new ModelPlanner(consultant, briefing, tuning),
    };
  },
});

class ModelPlanner implements Planner {
  readonly needsGuards = true;
  private readonly history: (Feedback | Intervention)[] = [];
  private forgotten = 0;
  private facts: string[] = [];
  private hints: string[] = [];
  private plan: string[] = [];
  private survey?: DeviceContext;
  private last?: { action: Action; screen: Screen; view?: View };
  private seesPictures = true;

  constructor(
    private readonly consultant: ModelSession,
    private readonly briefing: Task,
    private readonly tuning: AgentConfig,
  ) {}

  async next(situation: PlannerInput): Promise<PlannerOutput> {
    const { consultant, briefing, tuning, history, last } = this;
    const {
      frame: { screen, image },
      advice,
      signal,
    } = situation;
    this.learn(situation);
    const survey = (this.survey ??= await briefing.survey());
    const known = {
      ...briefing,
      ...survey,
      hints: this.hints,
      facts: this.facts,
      plan: this.plan,
      history,
      forgotten: this.forgotten,
      advice,
    };
    const changes = last && formatChanges(last.screen, screen);

    for (let tooLong = Infinity; ;) {
      const shows = this.seesPictures && image && wantsPicture(tuning.vision, screen, advice !== undefined);
      const view = shows ? await viewOf(screen, image) : undefined;
      const room = {
        tokens: consultant.contextTokens - consultant.replyTokens,
        steps: tuning.historySteps,
        elements: tuning.maxElements,
      };
      const messages = buildPrompt(
        { ...known, changes, screen: view?.screen ?? screen, hasPicture: view !== undefined },
        room,
      );
      const size = promptTokens(messages, view !== undefined);
      try {
        const move = await consultant.ask(
          { messages, image: view?.jpeg, schema: replySchema(survey.actions), read: parseReply },
          signal,
        );
        this.last = { action: move.action, screen, view };
        this.plan = move.plan?.slice(0, MAX_PLANNED).map((item) => shorten(item, 200)) ?? this.plan;
        return view ? { ...move, action: onDevice(move.action, view) } : move;
      } catch (error) {
        if (!(error instanceof TapwardenError)) throw error;
        if (error.code === 'MODEL_NO_VISION') {
          this.seesPictures = false;
          await this.notice(`${error.message} It gets text alone from here on.`);
        } else if (error.code === 'MODEL_CONTEXT_FULL' && size < tooLong) {
          tooLong = size;
          consultant.contextTokens = Math.floor(Math.min(consultant.contextTokens, size) * 0.7);
          await this.notice(`${error.message} Shorter prompts are sent from here on.`);
        } else {
          throw error;
        }
      }
    }
  }

  private learn({ feedback, news, frame: { screen } }: PlannerInput): void {
    const { action, view, screen: before } = this.last ?? {};
    if (feedback?.words) {
      // The step's own words have the device's pixels, which a model that saw a picture would not know again.
      const hasPoints = view && action && !feedback.edited && ('x' in action || 'x1' in action);
      const moved = feedback.status === 'ok' && screen.window !== before?.window;
      this.history.push({
        ...feedback,
        words: hasPoints ? JSON.stringify(action) : feedback.words,
        message: feedback.message + (moved ? formatPage(screen) : ''),
      });
    }
    if (feedback?.status === 'ok' && action?.action === 'remember')
      this.facts = [...this.facts, action.text].slice(-MAX_FACTS);
    this.history.push(...news);
    this.forgotten += this.history.splice(0, this.history.length - this.tuning.historySteps).length;
    this.hints = [...this.hints, ...news.flatMap((item) => (item.kind === 'hint' ? item.text : []))].slice(
      -MAX_HINTS,
    );
  }

  private notice(text: string): Promise<void> {
    return this.consultant.journal.record({ type: 'noted', about: 'model', text });
  }
}
