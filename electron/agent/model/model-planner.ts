import type { Action } from '../../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../../shared/errors';
import { quoted, shorten } from '../../../shared/words';
import type { Feedback, Move, Planner, PlannerChoice, PlannerTools, Situation } from '../planner';
import { Chat } from './chat';
import type { ModelConfig } from './model-config';
import { buildPrompt } from './prompt';
import { parseReply, type Reply } from './reply';

const ATTEMPTS = 3;

export const modelPlanner = (config: ModelConfig): PlannerChoice => ({
  info: { kind: 'model', name: config.name },
  create: (goal, tools) => new ModelPlanner(new Chat(config), goal, tools),
});

class ModelPlanner implements Planner {
  private readonly history: Feedback[] = [];
  private readonly facts: string[] = [];
  private proposed?: Action;

  constructor(
    private readonly chat: Chat,
    private readonly goal: string,
    private readonly tools: PlannerTools,
  ) {}

  async next({ screen, feedback, signal }: Situation): Promise<Move> {
    const { journal, onThinking } = this.tools;
    if (feedback) this.history.push(feedback);
    if (feedback?.status === 'ok' && this.proposed?.action === 'remember')
      this.facts.push(this.proposed.text);
    const messages = buildPrompt(this.goal, this.history, this.facts, screen);

    for (let attempt = 1; ; attempt++) {
      const prompt = await journal.attach(messages);
      const started = performance.now();
      const reply = await this.chat.complete(messages, signal, onThinking);
      const exchange = {
        type: 'model_replied',
        prompt,
        reply,
        ms: Math.round(performance.now() - started),
      } as const;
      let move: Reply;
      try {
        move = parseReply(reply);
      } catch (thrown) {
        const fault = TapwardenError.from(thrown);
        await journal.record({ ...exchange, fault: fault.message });
        if (attempt === ATTEMPTS) throw gaveUp(fault, reply);
        messages.push(
          { role: 'assistant', content: shorten(reply, 2000) || '(nothing)' },
          { role: 'user', content: explain(fault) },
        );
        continue;
      }
      await journal.record(exchange);
      this.proposed = move.action;
      return move;
    }
  }
}

function gaveUp(fault: TapwardenError, reply: string): TapwardenError {
  return new TapwardenError(
    'MODEL_BAD_REPLY',
    `The model gave no usable action in ${ATTEMPTS} tries. ${fault.message}${reply.trim() && ` It began ${quoted(reply)}.`}`,
    'Check that the address is a chat endpoint, or choose a model that can reply in JSON.',
  );
}
