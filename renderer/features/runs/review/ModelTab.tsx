import { Bot } from 'lucide-react';
import type { JSX } from 'react';
import type { EventOf } from '#shared/runs/events';
import { formatDuration } from '#shared/runs/times';
import { dollars } from '#shared/runs/usage';
import { call } from '../../../api/client';
import { CopyButton } from '../../../ui/CopyButton';
import { useLoaded, useMedia } from '../../../ui/loaded';
import { Empty, ProblemText } from '../../../ui/messages';

type Reply = EventOf<'model_replied'>;

/** Exactly what the model was sent, and what it answered. */
export function ModelTab({ id, replies }: { id: string; replies: Reply[] }): JSX.Element {
  if (replies.length === 0) return <Empty icon={Bot} title="No model was asked for this step" />;
  return (
    <div className="sheet scrolls" tabIndex={0}>
      {replies.map((reply, at) => (
        <Exchange key={at} id={id} reply={reply} title={replies.length > 1 ? `Reply ${at + 1}` : 'Reply'} />
      ))}
    </div>
  );
}

function formatCost({ ms, usage, cost }: Reply): string {
  const cached = usage?.cached ? ` (${usage.cached} cached)` : '';
  const tokens = usage ? `${usage.input} tokens in${cached}, ${usage.output} out` : 'tokens unknown';
  return [formatDuration(ms), tokens, cost === undefined ? 'cost unknown' : dollars(cost)].join(' · ');
}

function Exchange({ id, reply, title }: { id: string; reply: Reply; title: string }): JSX.Element {
  const file = reply.prompt;
  const {
    value: messages,
    problem,
    current,
  } = useLoaded(file, () => call('runs.prompt', { run: id, file: file ?? '' }));
  return (
    <section className="exchange" aria-label={title}>
      <Message title={title} text={reply.reply} />
      <p className="muted">{formatCost(reply)}</p>
      {reply.fault && <p className="notice warn">The reply could not be used. {reply.fault}</p>}
      {file === undefined && <p className="muted">The recording level "none" saves no prompts.</p>}
      {!current && !problem && <p className="muted">Reading the prompt…</p>}
      {problem && <ProblemText problem={problem} />}
      {current &&
        messages?.map(({ role, content }, at) => (
          <Message key={at} title={`Prompt: ${role}`} text={content} folded={role === 'system'} />
        ))}
      {reply.image !== undefined && <SentImage id={id} file={reply.image} />}
    </section>
  );
}

function Message({ title, text, folded }: { title: string; text: string; folded?: boolean }): JSX.Element {
  return (
    <div className="message">
      <details open={!folded}>
        <summary>{title}</summary>
        <pre>{text}</pre>
      </details>
      <CopyButton text={text} label={`Copy ${title.toLowerCase()}`} />
    </div>
  );
}

function SentImage({ id, file }: { id: string; file: string }): JSX.Element {
  const ref = useMedia<HTMLImageElement>(useLoaded(file, () => call('runs.file', { run: id, file })).value);
  return <img ref={ref} alt="The screenshot that was sent to the model" />;
}
