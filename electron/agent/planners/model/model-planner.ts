import { inDevicePixels } from '#shared/actions/coordinates';
import type { Frame } from '#shared/screen/model';
import { count } from '#shared/text';
import { type Budget, BudgetTracker, promptTokens } from '../../../models/budget';
import { Chat } from '../../../models/chat';
import type { Tool } from '../../../models/client';
import { labelOf, type ModelConfig } from '../../../models/model-config';
import { modelHelpers } from '../../../models/model-helpers';
import { ModelSession } from '../../../models/model-session';
import type { AgentConfig } from '../../config';
import type {
  DeviceContext,
  Planner,
  PlannerFactory,
  PlannerInput,
  PlannerOutput,
  Review,
  Task,
} from '../../planner';
import { ActionQueue } from './action-queue';
import { formatChanges } from './changes';
import { askWithinLimits, formFor } from './model-limits';
import { Memory, type Proposal } from './memory';
import { buildPrompt } from './prompt';
import { type ModelReply, parseReply, parseToolReply } from './reply';
import { replySchema } from './reply-schema';
import { parseReview, reviewPrompt, reviewSchema } from './review';
import { allowedReplies } from './short/allowed-replies';
import { toolsFor } from './tools';
import { type View, viewOf, wantsImage } from './vision';

const REPLAN =
  'Your approach is not working. Say why in "think", and give a new "plan" with a different strategy.';
const UNSEEN =
  'You cannot see this screen. If it is not loading, and the goal needs it, say done with success false.';

interface Models<Model> {
  usual: Model;
  /** Takes the turns on which the usual one is stuck or was sent back. */
  stronger?: Model;
}

export const modelPlanner = (
  { usual, stronger }: Models<ModelConfig>,
  agentConfig: AgentConfig,
  budget: Budget,
): PlannerFactory => ({
  info: { kind: 'model', name: labelOf(usual) },
  open(runLog, onThinking = () => undefined) {
    const meter = new BudgetTracker(budget);
    const open = (config: ModelConfig): ModelSession =>
      new ModelSession(new Chat(config, agentConfig), meter, runLog, onThinking);
    const models = { usual: open(usual), stronger: stronger && open(stronger) };
    return {
      helpers: modelHelpers(models.usual),
      plan: (task) => new ModelPlanner(models, task, agentConfig),
    };
  },
});

class ModelPlanner implements Planner {
  readonly needsLoopDetection = true;
  private readonly memory = new Memory();
  private deviceContext?: DeviceContext;
  private tools?: Tool[];
  private last?: Proposal;
  private queue?: ActionQueue;

  constructor(
    private readonly models: Models<ModelSession>,
    private readonly task: Task,
    private readonly agentConfig: AgentConfig,
  ) {}

  async next(input: PlannerInput): Promise<PlannerOutput> {
    const { memory, last, models } = this;
    memory.addResult(input, last);
    const queued = this.queue?.take(input);
    let plan: string[] | undefined;
    if (last && queued) this.last = { ...last, ...queued };
    else {
      const model = (input.advice ? models.stronger : undefined) ?? models.usual;
      if (model !== models.usual) await model.notice(`${model.config.name} is asked for the next step.`);
      const { screen } = input.frame;
      const { reply, view } = await this.ask(model, input);
      memory.addReply(reply);
      plan = reply.plan;
      this.queue = new ActionQueue(reply.next, screen);
      this.last = { action: reply.action, think: reply.think, screen, view };
    }
    const { action, think, view } = this.last;
    return { action: view ? inDevicePixels(action, view.scale) : action, think, plan };
  }

  async review(frame: Frame, claim: string, signal: AbortSignal): Promise<Review> {
    const model = this.models.stronger ?? this.models.usual;
    return askWithinLimits(model, await this.viewFor(model, frame, this.last?.view !== undefined), (view) => {
      const [screen, form] = [view?.screen ?? frame.screen, formFor(model)];
      const messages = reviewPrompt(
        { goal: this.task.goal, claim, memory: this.memory, screen, form },
        model.contextTokens,
      );
      const query = { messages, image: view?.jpeg, schema: reviewSchema(form), read: parseReview };
      return { size: promptTokens(messages, view !== undefined), send: () => model.ask(query, signal) };
    });
  }

  private async viewFor(
    model: ModelSession,
    { screen, image }: Frame,
    isNeeded: boolean,
  ): Promise<View | undefined> {
    const shows = model.acceptsImages && image && wantsImage(this.agentConfig.vision, screen, isNeeded);
    return shows ? viewOf(screen, image) : undefined;
  }

  private async ask(model: ModelSession, input: PlannerInput): Promise<{ reply: ModelReply; view?: View }> {
    const { task, agentConfig, memory, last } = this;
    const { frame, feedback, advice, isStuck, signal } = input;
    const device = (this.deviceContext ??= await task.deviceContext());
    const askedToSee = last?.action.action === 'screenshot' && feedback?.status === 'ok';
    const dropped = this.queue?.length ?? 0;
    const changes = last && formatChanges(last.screen, frame.screen);

    return askWithinLimits(
      model,
      await this.viewFor(model, frame, askedToSee || advice !== undefined),
      (view) => {
        const [form, hasImage] = [formFor(model), view !== undefined];
        const tools = form === 'tools' ? (this.tools ??= toolsFor(device)) : undefined;
        const remarks = [
          ...(dropped > 0
            ? [`Not run: the last ${count(dropped, 'action')} of your reply. Look at the screen again.`]
            : []),
          ...(askedToSee && !view ? ['No screenshot can be shown to you. Use the list of elements.'] : []),
          ...(!view && frame.screen.elements.length === 0 && frame.screen.url === undefined ? [UNSEEN] : []),
        ];
        const room = {
          tokens: model.contextTokens - model.replyTokens - promptTokens([], false, tools),
          steps: agentConfig.historySteps,
          elements: agentConfig.maxElements,
        };
        const screen = view?.screen ?? frame.screen;
        const warning = isStuck && form !== 'short' ? `${advice ?? ''} ${REPLAN}` : advice;
        const messages = buildPrompt(
          { ...task, ...device, form, memory, changes, remarks, advice: warning, screen, hasImage },
          room,
        );
        // With a screenshot, a model may aim at a point.
        const schema =
          form === 'short' && !hasImage
            ? allowedReplies(screen, device.actions, memory.withoutEffect)
            : replySchema(device.actions, form);
        const replyForm = tools ? { tools, read: parseToolReply } : { schema, read: parseReply };
        const query = { ...replyForm, messages, image: view?.jpeg };
        return {
          size: promptTokens(messages, hasImage, tools),
          send: async () => ({ reply: await model.ask(query, signal), view }),
        };
      },
    );
  }
}
