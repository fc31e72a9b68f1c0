import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { Compartment, type Text } from '@codemirror/state';
import { Decoration, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { type JSX, useEffect, useEffectEvent, useRef } from 'react';
import type { FlowDiagnostic } from '#shared/flows/reports';
import { useDevices } from '../../stores/device-store';
import { completeFlow } from './completion';
import { editorLook } from './editor-look';

interface CodeEditorProps {
  text: string;
  faults: FlowDiagnostic[];
  /** By line. */
  statuses: Map<number, string>;
  onChange: (text: string) => void;
  onLine: (line: number) => void;
  onSave: () => void;
  onRunStep: () => void;
}

const marks = new Compartment();

function labelsOnScreen(): string[] {
  const { chosen, views } = useDevices.getState();
  return [...new Set(views[chosen?.id ?? '']?.frame?.screen.elements.flatMap(({ texts }) => texts))];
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

export default function CodeEditor(props: CodeEditorProps): JSX.Element {
  const { text, faults, statuses } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useEffectEvent(() => props);

  useEffect(() => {
    // In a shadow root its styles are adopted sheets, so the page's policy need not allow inline ones.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const doing = (name: 'onSave' | 'onRunStep') => (): boolean => {
      latest()[name]();
      return true;
    };
    const editor = new EditorView({
      root,
      parent: root,
      doc: latest().text,
      extensions: [
        keymap.of([
          { key: 'Mod-s', run: doing('onSave') },
          { key: 'Mod-Enter', run: doing('onRunStep') },
          ...defaultKeymap,
          ...historyKeymap,
          indentWithTab,
        ]),
        lineNumbers(),
        history(),
        highlightActiveLine(),
        yaml(),
        autocompletion({ icons: false, override: [(context) => completeFlow(context, labelsOnScreen)] }),
        editorLook,
        marks.of([]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Flow' }),
        EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
          if (docChanged) latest().onChange(state.doc.toString());
          if (docChanged || selectionSet) latest().onLine(state.doc.lineAt(state.selection.main.head).number);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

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
