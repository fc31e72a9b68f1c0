import type { Action } from '#shared/actions/catalogue';
import { TapwardenError } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import { shorten } from '#shared/text';
import { type Budget, BudgetTracker, promptTokens } from '../../../models/budget';
import { Chat } from '../../../models/chat';
import type { ModelConfig } from '../../../models/model-config';
import { modelHelpers } from '../../../models/model-helpers';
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
import { onDevice, type View, viewOf, wantsImage } from './vision';

const [MAX_FACTS, MAX_HINTS, MAX_PLANNED] = [10, 5, 10];

export const modelPlanner = (
  config: ModelConfig,
  agentConfig: AgentConfig,
  budget: Budget,
): PlannerFactory => ({
  info: { kind: 'model', name: config.name },
  open(runLog, onThinking = () => undefined) {
    const modelSession = new ModelSession(
      new Chat(config, agentConfig),
      new BudgetTracker(budget),
      runLog,
      onThinking,
    );
    return {
      helpers: modelHelpers(modelSession),
      plan: (task) => new ModelPlanner(modelSession, task, agentConfig),
    };
  },
});

class ModelPlanner implements Planner {
  readonly needsLoopDetection = true;
  private readonly history: (Feedback | Intervention)[] = [];
  private forgotten = 0;
  private facts: string[] = [];
  private hints: string[] = [];
  private plan: string[] = [];
  private deviceContext?: DeviceContext;
  private last?: { action: Action; screen: Screen; view?: View };
  private acceptsImages = true;

  constructor(
    private readonly modelSession: ModelSession,
    private readonly task: Task,
    private readonly agentConfig: AgentConfig,
  ) {}

  async next(input: PlannerInput): Promise<PlannerOutput> {
    const { modelSession, task, agentConfig, history, last } = this;
    const {
      frame: { screen, image },
      advice,
      signal,
    } = input;
    this.learn(input);
    const deviceContext = (this.deviceContext ??= await task.deviceContext());
    const known = {
      ...task,
      ...deviceContext,
      hints: this.hints,
      facts: this.facts,
      plan: this.plan,
      history,
      forgotten: this.forgotten,
      advice,
    };
    const changes = last && formatChanges(last.screen, screen);

    for (let tooLong = Infinity; ;) {
      const shows =
        this.acceptsImages && image && wantsImage(agentConfig.vision, screen, advice !== undefined);
      const view = shows ? await viewOf(screen, image) : undefined;
      const room = {
        tokens: modelSession.contextTokens - modelSession.replyTokens,
        steps: agentConfig.historySteps,
        elements: agentConfig.maxElements,
      };
      const messages = buildPrompt(
        { ...known, changes, screen: view?.screen ?? screen, hasImage: view !== undefined },
        room,
      );
      const size = promptTokens(messages, view !== undefined);
      try {
        const move = await modelSession.ask(
          { messages, image: view?.jpeg, schema: replySchema(deviceContext.actions), read: parseReply },
          signal,
        );
        this.last = { action: move.action, screen, view };
        this.plan = move.plan?.slice(0, MAX_PLANNED).map((item) => shorten(item, 200)) ?? this.plan;
        return view ? { ...move, action: onDevice(move.action, view) } : move;
      } catch (error) {
        if (!(error instanceof TapwardenError)) throw error;
        if (error.code === 'MODEL_NO_VISION') {
          this.acceptsImages = false;
          await this.notice(`${error.message} From now on, only text is sent to it.`);
        } else if (error.code === 'MODEL_CONTEXT_FULL' && size < tooLong) {
          tooLong = size;
          modelSession.contextTokens = Math.floor(Math.min(modelSession.contextTokens, size) * 0.7);
          await this.notice(`${error.message} From now on, shorter prompts are sent.`);
        } else {
          throw error;
        }
      }
    }
  }

  private learn({ feedback, interventions, frame: { screen } }: PlannerInput): void {
    const { action, view, screen: before } = this.last ?? {};
    if (feedback?.words) {
      // The step's own words have the device's pixels, which a model that saw a screenshot would not know again.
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
    this.history.push(...interventions);
    this.forgotten += this.history.splice(0, this.history.length - this.agentConfig.historySteps).length;
    this.hints = [
      ...this.hints,
      ...interventions.flatMap((item) => (item.kind === 'hint' ? item.text : [])),
    ].slice(-MAX_HINTS);
  }

  private notice(text: string): Promise<void> {
    return this.modelSession.runLog.record({ type: 'noted', about: 'model', text });
  }
}
