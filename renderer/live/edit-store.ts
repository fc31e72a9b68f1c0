import { create } from 'zustand';
import { argumentsOf } from '../../shared/actions/arguments';
import { type ActionName, definitionOf } from '../../shared/actions/catalogue';
import type { Run } from '../../shared/runs/fold';
import type { Values } from '../actions/ActionFields';
import { waitingStep } from './live-store';
import type { Aim } from './use-hand';

/** A proposal as the person is changing it. */
export interface Edit {
  run: string;
  step: number;
  action: ActionName;
  values: Values;
}

const useEdits = create<{ edit?: Edit }>(() => ({}));

export const setEdit = (edit: Edit | undefined): void => useEdits.setState({ edit });

/** An edit lasts only as long as its proposal waits. */
export const useEdit = (run: Run | undefined): Edit | undefined =>
  useEdits(({ edit }) =>
    run && edit?.run === run.start.id && edit.step === waitingStep(run)?.number ? edit : undefined,
  );

/** Aims the edit elsewhere. An action that takes no such target becomes a tap. */
export function retarget(edit: Edit, aim: Aim): void {
  const takes = argumentsOf(edit.action).some(({ name }) => name === Object.keys(aim)[0]);
  const action = takes ? edit.action : 'tap';
  const naming = ['index', 'id', 'x', 'y', ...(definitionOf(action).aim === 'pointer' ? ['text'] : [])];
  const kept = Object.entries(takes ? edit.values : {}).filter(([name]) => !naming.includes(name));
  setEdit({ ...edit, action, values: { ...Object.fromEntries(kept), ...aim } });
}
