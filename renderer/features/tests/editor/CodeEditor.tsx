import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import { type JSX, useEffect, useEffectEvent, useRef } from 'react';
import type { FlowDiagnostic } from '#shared/flows/reports';
import { cursorOf, useTests } from '../../../stores/tests-store';
import { changeTo, marks, stateOf } from './editor-states';

interface CodeEditorProps {
  file: string;
  text: string;
  cursor: number;
  faults: FlowDiagnostic[];
  /** By line. */
  statuses: Map<number, string>;
}

function diagnosticOf({ line, message, warning }: FlowDiagnostic, doc: Text): Diagnostic {
  const { from, to, text } = doc.line(Math.min(line, doc.lines));
  return {
    from: from + text.length - text.trimStart().length,
    to,
    message,
    severity: warning ? 'warning' : 'error',
  };
}

export function CodeEditor({ file, text, cursor, faults, statuses }: CodeEditorProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const currentState = useEffectEvent(() => stateOf(file, text));

  useEffect(() => {
    // In a shadow root its styles are adopted sheets, so the page's policy need not allow inline ones.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const editor = new EditorView({ root, parent: root, state: currentState() });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    // The store is read again, because the person may have typed on since this was rendered.
    const [wanted, line] = [useTests.getState().buffers[file]?.text ?? text, cursorOf(file)];
    if (!editor) return;
    if (editor.state.doc.toString() !== wanted) editor.dispatch(changeTo(editor.state, wanted));
    const { doc, selection } = editor.state;
    const { number, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    if (doc.lineAt(selection.main.head).number !== number)
      editor.dispatch({ selection: { anchor: to }, scrollIntoView: true });
  }, [file, text, cursor]);

  useEffect(() => {
    const editor = view.current;
    editor?.dispatch(
      setDiagnostics(
        editor.state,
        faults.map((fault) => diagnosticOf(fault, editor.state.doc)),
      ),
    );
  }, [faults]);

  useEffect(() => {
    const decorations = EditorView.decorations.compute(['doc'], ({ doc }) =>
      Decoration.set(
        [...statuses].flatMap(([line, status]) =>
          line > doc.lines
            ? []
            : Decoration.line({ attributes: { 'data-status': status } }).range(doc.line(line).from),
        ),
        true,
      ),
    );
    view.current?.dispatch({ effects: marks.reconfigure(decorations) });
  }, [statuses]);

  // The window's shortcuts cannot see that the keys are being typed into a shadow root.
  return (
    <div
      ref={host}
      className="code-editor"
      onKeyDown={(event) => !event.ctrlKey && !event.metaKey && event.stopPropagation()}
    />
  );
}
