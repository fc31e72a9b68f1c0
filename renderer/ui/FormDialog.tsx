import type { JSX, ReactNode } from 'react';
import { Button } from './Button';
import { Form } from './fields';
import { closeAround, Modal } from './Modal';
import { useTask } from './task';

interface FormDialogProps {
  title: string;
  /** The main button. */
  action: string;
  disabled?: boolean;
  /** The dialog closes when it has succeeded, and otherwise shows its error. */
  onSubmit: (fields: FormData) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that asks for a few values. */
export function FormDialog({
  title,
  action,
  disabled,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): JSX.Element {
  const task = useTask();
  const submit = (form: HTMLFormElement): void => {
    if (task.busy || disabled) return;
    task.start('Working…', async () => {
      await onSubmit(new FormData(form));
      closeAround(form);
      return '';
    });
  };
  return (
    <Modal title={title} onClose={onClose}>
      <Form onSubmit={submit}>
        {children}
        {!task.busy && task.status}
        <footer className="row">
          <span className="spacer" />
          <Button onClick={({ currentTarget }) => closeAround(currentTarget)}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={task.busy || disabled}>
            {action}
          </Button>
        </footer>
      </Form>
    </Modal>
  );
}

export const textIn = (fields: FormData, name: string): string => {
  const value = fields.get(name);
  return typeof value === 'string' ? value : '';
};
