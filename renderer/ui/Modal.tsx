import { type JSX, type ReactNode, useEffect, useRef } from 'react';
import type { ErrorInfo } from '#shared/errors';
import { Button } from './Button';
import { Failure } from './messages';
import './modal.css';

interface ModalProps {
  title: string;
  /** Fills most of the window, and leaves the layout to its content. */
  large?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Opens when it is mounted. */
export function Modal({ title, large, onClose, children }: ModalProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
  }, []);
  return (
    <dialog ref={dialog} className={large ? 'large-modal' : 'modal'} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

/** Closing the dialog, unlike unmounting it, gives the focus back to where it was. */
export const closeAround = (element: Element): void => element.closest('dialog')?.close();

export const CloseButton = (): JSX.Element => (
  <Button onClick={(event) => closeAround(event.currentTarget)}>Close</Button>
);

export const CloseFooter = (): JSX.Element => (
  <footer className="row">
    <span className="spacer" />
    <CloseButton />
  </footer>
);

interface FailedModalProps {
  title: string;
  problem: ErrorInfo;
  onClose: () => void;
}

/** Replaces a dialog whose content failed to load. */
export function FailedModal({ problem, ...modal }: FailedModalProps): JSX.Element {
  return (
    <Modal {...modal}>
      <Failure problem={problem} />
      <CloseFooter />
    </Modal>
  );
}
