import type { DeviceAction } from '#shared/actions/catalogue';
import { choiceLines, touchLine, BY_POINT } from '#shared/flows/element-steps';
import type { Line } from '#shared/flows/yaml-writer';
import type { Screen } from '#shared/screen/model';
import { pointOf, selectorFor } from '#shared/selectors/selector-generator';
import { findControl, type Control, type ControlRef } from './controls';

/** One action, named so that it can be taken again on a later visit. */
export type Step =
  /** With `turnsOn`, it is left out if the toggle has that state already. */
  | { kind: 'tap'; control: ControlRef; turnsOn?: boolean }
  | { kind: 'long_press'; control: ControlRef }
  | { kind: 'type'; control: ControlRef; text: string }
  | { kind: 'scroll'; direction: 'down' | 'up' | 'right' }
  | { kind: 'rotate'; orientation: 'portrait' | 'landscape' }
  | { kind: 'enter' | 'back' };

export const keyOfStep = (step: Step): string =>
  JSON.stringify('control' in step ? { ...step, control: step.control.key } : step);

export interface ResolvedStep {
  action: DeviceAction;
  control?: Control;
}

/** The action that a step means on this screen. */
export function resolveStep(step: Step, controls: Control[]): ResolvedStep | 'missing' | 'needless' {
  if (step.kind === 'scroll') return { action: { action: 'scroll', direction: step.direction } };
  if (step.kind === 'rotate') return { action: { action: 'rotate', orientation: step.orientation } };
  if (!('control' in step)) return { action: { action: step.kind } };
  const control = findControl(controls, step.control);
  if (!control || control.isDisabled) return 'missing';
  const { index, value = '' } = control.element;
  if (step.kind === 'tap' && step.turnsOn !== undefined && step.turnsOn === control.isOn) return 'needless';
  if (step.kind !== 'type') return { action: { action: step.kind, index }, control };
  if (step.text === value) return 'needless';
  const { text } = step;
  return {
    action: text === '' ? { action: 'clear', index } : { action: 'type', index, text, clear: value !== '' },
    control,
  };
}

/** The commands of a test that take the same step. `isCutShort` is set if the field did not take all of the text. */
export function linesOf(step: Step, { control }: ResolvedStep, screen: Screen, isCutShort: boolean): Line[] {
  if (step.kind === 'scroll')
    return [
      {
        command: 'scroll',
        value: step.direction === 'down' ? undefined : { direction: step.direction.toUpperCase() },
      },
    ];
  if (step.kind === 'rotate')
    return [
      { command: 'setOrientation', value: step.orientation === 'portrait' ? 'PORTRAIT' : 'LANDSCAPE_LEFT' },
    ];
  if (!control) return [step.kind === 'back' ? { command: 'back' } : { command: 'pressKey', value: 'Enter' }];
  const { element } = control;
  const selector = selectorFor(element, screen);
  if (step.kind === 'long_press')
    return selector
      ? [touchLine('longPressOn', selector, element, screen)]
      : [{ command: 'longPressOn', value: { point: pointOf(element, screen) }, comment: BY_POINT }];
  if (step.kind !== 'type') return choiceLines({ kind: 'tap' }, selector, element, screen);
  return choiceLines({ kind: 'type', text: step.text }, selector, element, screen).flatMap((line) => {
    if (line.command !== 'inputText') return line;
    if (step.text === '') return [];
    return isCutShort ? { ...line, value: { text: line.value, optional: true } } : line;
  });
}
