import { Popover } from 'radix-ui';
import { type JSX, useMemo, useState } from 'react';
import { type ElementChoice, shownText } from '#shared/flows/element-steps';
import { formatSelector, type Selector } from '#shared/flows/selector';
import { type Element, isToggle, type Screen } from '#shared/screen/model';
import { selectorsFor } from '#shared/selectors/selector-generator';
import { Button } from '../../../ui/Button';
import { Checkbox, Choice, Field, Form } from '../../../ui/fields';
import { textIn } from '../../../ui/FormDialog';
import { useTask } from '../../../ui/task';
import { PasswordForm } from './PasswordForm';

interface ElementMenuProps {
  element: Element;
  screen: Screen;
  /** Runs the steps and inserts them. Returns why they failed, in which case it has inserted nothing. */
  onAdd: (
    choice: ElementChoice,
    selector: Selector | undefined,
    options: { evenIfFailing: boolean },
  ) => Promise<string | undefined>;
  onClose: () => void;
}

/** What can be done with an element, as steps of the test. */
export function ElementMenu({ element, screen, onAdd, onClose }: ElementMenuProps): JSX.Element {
  const selectors = useMemo(() => selectorsFor(element, screen), [element, screen]);
  const [position, setPosition] = useState(0);
  const [asksFor, setAsksFor] = useState<'type' | 'assertText'>();
  const [pressesEnter, setPressesEnter] = useState(false);
  const [failed, setFailed] = useState<{ choice: ElementChoice; reason: string }>();
  // Its box goes when the screen changes, and the menu must stay where it is.
  const [anchor] = useState(() => {
    const place =
      document.querySelector(`.box[data-index="${element.index}"]`)?.getBoundingClientRect() ?? new DOMRect();
    return { current: { getBoundingClientRect: () => place } };
  });
  const task = useTask();
  const selector = selectors[position];
  const add = (choice: ElementChoice, before?: () => Promise<unknown>, evenIfFailing = false): void =>
    task.start('Running it on the device…', async () => {
      setFailed(undefined);
      await before?.();
      const reason = await onAdd(choice, selector, { evenIfFailing });
      if (reason === undefined) onClose();
      else setFailed({ choice, reason });
      return '';
    });
  const button = (label: string, kind: 'tap' | 'assertVisible' | 'assertState' | 'waitFor'): JSX.Element => (
    <Button disabled={task.busy || (kind !== 'tap' && !selector)} onClick={() => add({ kind })}>
      {label}
    </Button>
  );

  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Content
        className="element-menu"
        aria-label="Add a step"
        side={screen.width > screen.height ? 'bottom' : 'left'}
        sideOffset={8}
        collisionPadding={12}
        onInteractOutside={(event) => task.busy && event.preventDefault()}
      >
        <h3 className="ellipsis">
          <span className="muted">{element.role}</span> {element.label || element.caption}
        </h3>
        <div className="choices">
          {button('Tap', 'tap')}
          <Button
            disabled={task.busy || element.role !== 'field'}
            aria-pressed={asksFor === 'type'}
            onClick={() => setAsksFor('type')}
          >
            Type
          </Button>
          {button('Wait for', 'waitFor')}
          {button('Assert visible', 'assertVisible')}
          <Button
            disabled={task.busy || !selector || element.state.includes('password')}
            aria-pressed={asksFor === 'assertText'}
            onClick={() => setAsksFor('assertText')}
          >
            Assert text
          </Button>
          {isToggle(element) &&
            button(element.state.includes('on') ? 'Assert on' : 'Assert off', 'assertState')}
        </div>
        {asksFor === 'type' && element.state.includes('password') ? (
          <PasswordForm
            field={element}
            disabled={task.busy}
            onType={(text, save) => add({ kind: 'type', text, pressesEnter }, save)}
          />
        ) : (
          asksFor && (
            <Form
              key={asksFor}
              className="inline"
              onSubmit={(form) =>
                task.busy || add({ kind: asksFor, pressesEnter, text: textIn(new FormData(form), 'text') })
              }
            >
              <Field
                label={asksFor === 'type' ? 'Text to type' : 'Expected text'}
                name="text"
                required
                autoFocus
                defaultValue={asksFor === 'type' ? '' : shownText(element)}
              />
              <Button type="submit" variant="primary" disabled={task.busy}>
                Add
              </Button>
            </Form>
          )
        )}
        {asksFor === 'type' && (
          <Checkbox checked={pressesEnter} onValue={setPressesEnter}>
            Then press Enter
          </Checkbox>
        )}
        {selector ? (
          <Choice
            label="Selector, the most stable first"
            value={String(position)}
            options={Object.fromEntries(selectors.map(formatSelector).entries())}
            onValue={(chosen) => setPosition(Number(chosen))}
          />
        ) : (
          <p className="notice warn">Nothing names this element, so a step can use only its position.</p>
        )}
        {task.status}
        {failed && (
          <div className="notice bad problem" role="alert">
            <span>It failed on the device, so no step was added. {failed.reason}</span>
            {failed.choice.kind === 'assertText' && (
              <div>
                <Button onClick={() => add(failed.choice, undefined, true)}>Add it anyway</Button>
              </div>
            )}
          </div>
        )}
      </Popover.Content>
    </Popover.Root>
  );
}
