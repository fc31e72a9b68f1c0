import { type JSX, useState } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import type { Element } from '#shared/screen/model';
import { Button } from '../../ui/Button';
import { Form } from '../../ui/fields';

interface ElementActionsProps {
  element: Element;
  hasMouse: boolean;
  onAct?: (action: DeviceAction) => void;
  /** Set while a test is being recorded. */
  onCheck?: (index: number) => void;
}

export function ElementActions({
  element: { index, role },
  hasMouse,
  onAct,
  onCheck,
}: ElementActionsProps): JSX.Element {
  const [text, setText] = useState('');
  return (
    <>
      {role === 'field' && (
        <Form
          className="row"
          onSubmit={() => {
            if (!onAct || text === '') return;
            onAct({ action: 'type', index, text });
            setText('');
          }}
        >
          <input
            aria-label="Text to type"
            placeholder="Text to type"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <Button type="submit">Type</Button>
          <Button onClick={() => onAct?.({ action: 'clear', index })}>Clear</Button>
        </Form>
      )}
      <div className="row">
        <Button onClick={() => onAct?.({ action: 'tap', index })}>Tap element {index}</Button>
        <Button onClick={() => onAct?.({ action: hasMouse ? 'right_click' : 'long_press', index })}>
          {hasMouse ? 'Right click' : 'Long press'}
        </Button>
        {onCheck && <Button onClick={() => onCheck(index)}>Check</Button>}
      </div>
    </>
  );
}
