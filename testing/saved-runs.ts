import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const named = (content: string, extension: string) =>
  `${createHash('sha256').update(content).digest('hex')}.${extension}`;

/** Writes a model's run straight to the disk, for tests that need many, or old ones. Its files are stand-ins. */
export function saveRun(
  home: string,
  id: string,
  {
    at = new Date().toISOString(),
    steps = 1,
    outcome = 'passed',
    crash = false,
    annotations = undefined,
    ...start
  } = {},
) {
  const folder = path.join(home, 'runs', id);
  mkdirSync(folder, { recursive: true });
  const file = (content: string, extension: string) => {
    writeFileSync(path.join(folder, named(content, extension)), '');
    return named(content, extension);
  };
  const observed = (step: number) => ({
    type: 'observed',
    frame: { tree: file(`tree ${step}`, 'json'), image: file(`image ${step}`, 'png') },
  });
  const stepEvents = (step: number) => {
    const action = { action: 'tap', index: step };
    const think = 'The list is showing, and the entry that the goal names is in view, so it is tapped next.';
    const target = { index: step, bounds: [0, 200, 1080, 360] };
    return [
      {
        type: 'model_replied',
        prompt: file(`prompt ${step}`, 'json'),
        reply: JSON.stringify({ think, ...action }),
        ms: 900,
        usage: { input: 2400, output: 60 },
      },
      {
        type: 'proposed',
        step,
        by: 'planner',
        action,
        words: `Tap "Item ${step}"`,
        think,
        target,
        needsDecision: false,
      },
      { type: 'action_started', step },
      { type: 'action_finished', step, ok: true, message: 'The screen changed.', path: [{ x: 540, y: 280 }] },
      observed(step),
    ];
  };
  const device = { id: 'practice', name: 'Practice phone', simulated: true };
  const thrown = {
    kind: 'java',
    app: 'com.example.shop',
    headline: 'java.lang.IllegalStateException',
    stack: '',
  };
  const events = [
    {
      type: 'run_started',
      format: 1,
      id,
      kind: 'goal',
      goal: `Goal of ${id}`,
      device,
      ask: 'risky',
      ...start,
    },
    observed(0),
    ...Array.from({ length: steps }, (_, position) => stepEvents(position + 1)).flat(),
    ...(crash ? [{ type: 'crashed', crash: thrown, step: steps }] : []),
    ...(outcome ? [{ type: 'run_ended', outcome, reason: `It ended as ${outcome}.` }] : []),
  ];
  writeFileSync(
    path.join(folder, 'events.jsonl'),
    events.map((event) => `${JSON.stringify({ ...event, at })}\n`).join(''),
  );
  if (annotations) writeFileSync(path.join(folder, 'annotations.json'), JSON.stringify(annotations));
  return folder;
}

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
