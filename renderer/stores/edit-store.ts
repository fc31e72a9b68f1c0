import { create } from 'zustand';
import { argumentsOf } from '#shared/actions/arguments';
import { type ActionName, definitionOf } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import type { Point } from '#shared/geometry';
import type { Run } from '#shared/runs/fold';
import type { Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { quoted } from '#shared/text';
import { waitingStep } from './live-store';

export type TargetRef = { index: number } | Point;
export type Values = Record<string, unknown>;

/** A proposal as the person is changing it. */
export interface Edit {
  run: string;
  step: number;
  action: ActionName;
  values: Values;
}

const useEdits = create<{ edit?: Edit }>(() => ({}));

export const setEdit = (edit: Edit | undefined): void => useEdits.setState({ edit });

const editIn = ({ edit }: { edit?: Edit }, run: Run | undefined): Edit | undefined =>
  run && edit?.run === run.start.id && edit.step === waitingStep(run)?.number ? edit : undefined;

export const isEditing = (run: Run): boolean => editIn(useEdits.getState(), run) !== undefined;

/** An edit lasts only as long as its proposal waits. */
export const useEdit = (run: Run | undefined): Edit | undefined => useEdits((state) => editIn(state, run));

/** The edit as a sentence; undefined while its arguments are not valid. */
export function formatEdit({ action, values }: Edit, screen: Screen | undefined): string | undefined {
  const definition = definitionOf(action);
  const element = screen?.elements[Number(values.index) - 1];
  const named = [
    values.index === undefined ? undefined : `element ${Number(values.index)}`,
    values.id,
    values.x === undefined ? undefined : [values.x, values.y].join(),
    definition.targetKind === 'pointer' &&
      typeof values.text === 'string' &&
      values.text !== '' &&
      quoted(values.text),
  ].find(Boolean);
  try {
    return definition.format(
      parseAction({ ...values, action }),
      element ? elementName(element) : typeof named === 'string' ? named : 'the focused field',
    );
  } catch {
    return undefined;
  }
}

/** Aims the edit elsewhere. An action that takes no such target becomes a tap. */
export function retarget(edit: Edit, aim: TargetRef): void {
  const takes = argumentsOf(edit.action).some(({ name }) => name === Object.keys(aim)[0]);
  const action = takes ? edit.action : 'tap';
  const naming = [
    'index',
    'id',
    'x',
    'y',
    ...(definitionOf(action).targetKind === 'pointer' ? ['text'] : []),
  ];
  const kept = Object.entries(takes ? edit.values : {}).filter(([name]) => !naming.includes(name));
  setEdit({ ...edit, action, values: { ...Object.fromEntries(kept), ...aim } });
}
