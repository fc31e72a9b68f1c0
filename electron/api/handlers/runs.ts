import { parseDeviceAction } from '#shared/actions/parse';
import type { Handlers } from '#shared/contract';
import { newError } from '#shared/errors';
import { automateStep } from '../../services/tests/automating';
import { notWaiting } from '../../session/run-control';
import type { ApiContext } from '../context';

export const runHandlers = ({
  services,
  runs,
  frames,
}: ApiContext): Handlers<`runs.${'start' | 'decide' | 'answer' | 'control' | 'stop' | 'active' | 'endManual' | 'check'}`> => ({
  'runs.start': async (request) => ({ run: (await runs.start({ kind: 'goal', ...request })).id }),
  'runs.decide': ({ run, step, edit, ...decision }) => {
    const session = runs.find(run);
    if (!session) throw notWaiting(step);
    return session.control.answer(step, { ...decision, edit: edit && parseDeviceAction(edit) });
  },
  'runs.answer': async ({ run, request, automate, ...answer }) => {
    const session = runs.find(run);
    if (!session) throw newError.USAGE('That run has ended.');
    let warnings: string[] = [];
    await session.tester.answer(request, answer, async (origin) => {
      if (automate && answer.answer === 'passed')
        warnings = await automateStep(services, session, origin, automate);
    });
    return warnings;
  },
  'runs.control': ({ run, order }) => {
    const control = runs.find(run)?.control;
    if (!control) throw newError.USAGE('That run has ended.');
    switch (order.do) {
      case 'ask':
        return control.setMode(order.ask);
      case 'hint':
        return control.hint(order.text);
      case 'pause':
        return control.pause();
      case 'take_over':
        return control.takeOver();
      case 'resume':
      case 'step':
        return control.resume({ oneStep: order.do === 'step' });
    }
  },
  'runs.stop': ({ run }) => runs.stop(run),
  'runs.active': () => [...runs.manual.ids, ...runs.active.map(({ id }) => id)],
  'runs.endManual': async ({ device }) => (await runs.manual.end(device)) ?? null,
  'runs.check': ({ device, frame, index }) => runs.manual.check(device, frames.get(device, frame), index),
});
