import { redo, undo } from '@codemirror/commands';
import {
  ArrowDown,
  ArrowUp,
  Check,
  CircleDashed,
  CircleHelp,
  Eye,
  EyeOff,
  FileOutput,
  Info,
  type LucideIcon,
  MousePointerClick,
  Pencil,
  Redo2,
  Trash2,
  Undo2,
  X,
} from 'lucide-react';
import { type ComponentType, type JSX, type KeyboardEvent, useRef, useState } from 'react';
import type { LineStatus } from '#shared/flows/line-statuses';
import { type Outline, type OutlineStep, stepAt } from '#shared/flows/outline';
import type { FlowDiagnostic } from '#shared/flows/reports';
import {
  deleteStep,
  type Edited,
  isOptional,
  mayBeOptional,
  moveStep,
  setDisabled,
  setOptional,
  textOfStep,
} from '#shared/flows/step-edits';
import { StepText } from '../../../components/tests/PlainSteps';
import { edit, setCursor } from '../../../stores/tests-store';
import { IconButton } from '../../../ui/Button';
import { useKey, useListSelection } from '../../../ui/keys';
import { Empty, Mark, Spinner } from '../../../ui/messages';
import type { TestDialog } from '../dialogs/TestDialogs';
import { runCommand } from './editor-states';

interface StepListProps {
  file: string;
  text: string;
  outline: Outline;
  cursor: number;
  faults: FlowDiagnostic[];
  statuses: Map<number, LineStatus>;
  onDialog: (dialog: TestDialog) => void;
}

const looks: Record<LineStatus, [ComponentType, tone: string]> = {
  passed: [Check, 'good'],
  failed: [X, 'bad'],
  warned: [Info, 'warn'],
  skipped: [CircleDashed, 'neutral'],
  running: [Spinner, 'active'],
};

/** A test as a list of steps in plain language. */
export function StepList({
  file,
  text,
  outline,
  cursor,
  faults,
  statuses,
  onDialog,
}: StepListProps): JSX.Element {
  const { steps } = outline;
  const lines = text.split('\n');
  const step = stepAt(outline, cursor);
  // Where a selection of several steps began. It ends with the next edit.
  const [start, setStart] = useState<OutlineStep>();
  const [dropTarget, setDropTarget] = useState<OutlineStep>();
  const dragged = useRef<OutlineStep>(undefined);
  const siblings = step?.siblings ?? [];
  const position = step ? siblings.indexOf(step) : -1;
  const other = start && siblings.includes(start) ? siblings.indexOf(start) : position;
  const selected = siblings.slice(Math.min(position, other), Math.max(position, other) + 1);
  const [first, last] = [selected[0], selected.at(-1)];
  const single = selected.length === 1 && !step?.isDisabled ? step : undefined;

  const { listProps, itemProps } = useListSelection(
    steps.length,
    step && steps.indexOf(step),
    (at, extendsSelection) => {
      setStart(extendsSelection ? (selected.length > 1 ? start : step) : undefined);
      setCursor(file, steps[at]?.line ?? 1);
    },
  );
  // From the last to the first, so that the lines of the others stay the same.
  const editEach = (change: (text: string, step: OutlineStep) => Edited): void =>
    edit(
      file,
      selected.reduceRight<Edited>((edited, each) => change(edited.text, each), { text, line: cursor }),
    );
  const moveBy = (offset: number): (() => void) | undefined => {
    const target = siblings[position + offset];
    return step && target && selected.length === 1
      ? () => edit(file, moveStep(text, step, target))
      : undefined;
  };
  const enables = selected.length > 0 && selected.every(({ isDisabled }) => isDisabled);
  const toggle = (): void =>
    editEach((now, each) =>
      each.isDisabled === enables ? setDisabled(now, each, !enables) : { text: now, line: each.line },
    );
  const changeText =
    single && textOfStep(single) !== undefined
      ? () => onDialog({ kind: 'text', file, step: single })
      : undefined;
  const remove = step && (() => editEach(deleteStep));

  const tools: [label: string, icon: LucideIcon, take: (() => void) | undefined][] = [
    ['Move up', ArrowUp, moveBy(-1)],
    ['Move down', ArrowDown, moveBy(1)],
    ['Change the text', Pencil, changeText],
    [
      single && isOptional(single) ? 'Make it required' : 'Only if it appears',
      CircleHelp,
      single && mayBeOptional(single)
        ? () => edit(file, setOptional(text, single, !isOptional(single)))
        : undefined,
    ],
    [enables ? 'Enable' : 'Disable', enables ? Eye : EyeOff, step && toggle],
    [
      'Extract into a sub-flow',
      FileOutput,
      first && last && (() => onDialog({ kind: 'extract', file, first, last })),
    ],
    ['Delete the step', Trash2, remove],
  ];

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, altKey, repeat, ctrlKey, metaKey } = event;
    const take = altKey
      ? { ArrowUp: moveBy(-1), ArrowDown: moveBy(1) }[key]
      : repeat || ctrlKey || metaKey
        ? undefined
        : { Delete: remove, Enter: changeText }[key];
    if (!take) return listProps.onKeyDown(event);
    event.preventDefault();
    take();
  };
  useKey('mod+z', () => runCommand(file, text, undo));
  useKey('mod+shift+z', () => runCommand(file, text, redo));

  return (
    <>
      {steps.length === 0 ? (
        <Empty icon={MousePointerClick} title="No steps yet">
          <span>Click an element on the device to add a step, or choose Record.</span>
        </Empty>
      ) : (
        <ol
          className="step-list scrolls"
          role="listbox"
          aria-label="Steps"
          aria-multiselectable
          {...listProps}
          onKeyDown={onKeyDown}
        >
          {steps.map((each, at) => {
            const status = statuses.get(each.line);
            const mayDrop = (): boolean =>
              dragged.current !== each && dragged.current?.siblings === each.siblings;
            return (
              <li
                key={at}
                role="option"
                data-disabled={each.isDisabled}
                data-status={status}
                data-drop={dropTarget === each}
                style={{ marginLeft: each.depth * 22 }}
                draggable
                {...itemProps(at)}
                aria-selected={selected.includes(each)}
                onDoubleClick={changeText}
                onDragStart={() => (dragged.current = each)}
                onDragEnd={() => setDropTarget((dragged.current = undefined))}
                onDragOver={(event) => {
                  setDropTarget(mayDrop() ? each : undefined);
                  if (mayDrop()) event.preventDefault();
                }}
                onDrop={() =>
                  dragged.current && mayDrop() && edit(file, moveStep(text, dragged.current, each))
                }
              >
                {status ? (
                  <Mark icon={looks[status][0]} tone={looks[status][1]} label={status} />
                ) : (
                  <span className="mark neutral">{each.siblings.indexOf(each) + 1}</span>
                )}
                <div className="spacer">
                  <StepText step={each} lines={lines} />
                  {faults
                    .filter(({ line }) => line >= each.line && stepAt(outline, line) === each)
                    .map(({ message, warning }) => (
                      <p key={message} className={`fault ${warning ? 'warn' : 'bad'}`}>
                        {message}
                      </p>
                    ))}
                </div>
                <span className="muted line">line {each.line}</span>
              </li>
            );
          })}
        </ol>
      )}
      <div className="step-tools row" role="group" aria-label="Edit the steps">
        {tools.map(([label, icon, take], at) => (
          <IconButton key={at} icon={icon} label={label} disabled={!take} onClick={take} />
        ))}
        <span className="spacer" />
        <IconButton icon={Undo2} label="Undo the edit" onClick={() => runCommand(file, text, undo)} />
        <IconButton icon={Redo2} label="Redo the edit" onClick={() => runCommand(file, text, redo)} />
      </div>
    </>
  );
}
