import type { Screen } from '#shared/screen/model';
import { acceptCompletion, autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { Compartment, EditorState, type StateCommand, type TransactionSpec } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { useDevices } from '../../../stores/device-store';
import { edit, setCursor, useTests } from '../../../stores/tests-store';
import { completeFlow } from './completion';
import { editorLook } from './editor-look';
import { indentAfter } from './indentation';

/** One for each file. It has the undo history, which the list of steps and the YAML share. */
const states = new Map<string, EditorState>();

export const marks = new Compartment();

function screenOfDevice(): Screen | undefined {
  const { chosen, views } = useDevices.getState();
  return views[chosen?.id ?? '']?.frame?.screen;
}

const newLine: StateCommand = ({ state, dispatch }) => {
  const { from } = state.selection.main;
  const line = state.doc.lineAt(from);
  const indent = ' '.repeat(indentAfter(line.text.slice(0, from - line.from)));
  dispatch(state.update(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: 'input' }));
  return true;
};

const newState = (file: string, doc: string): EditorState =>
  EditorState.create({
    doc,
    extensions: [
      keymap.of([
        { key: 'Tab', run: acceptCompletion },
        { key: 'Enter', run: newLine },
        // Ctrl+Enter runs the step.
        ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
        ...historyKeymap,
        indentWithTab,
      ]),
      lineNumbers(),
      history(),
      highlightActiveLine(),
      yaml(),
      autocompletion({
        icons: false,
        interactionDelay: 0,
        override: [(context) => completeFlow(context, screenOfDevice)],
      }),
      editorLook,
      marks.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Flow' }),
      EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
        states.set(file, state);
        const [text, line] = [state.doc.toString(), state.doc.lineAt(state.selection.main.head).number];
        if (docChanged && text !== useTests.getState().buffers[file]?.text) edit(file, { text, line });
        else if (selectionSet) setCursor(file, line);
      }),
    ],
  });

/** The smallest change that gives a state this text, as one entry of its undo history. */
export function changeTo({ doc }: EditorState, text: string): TransactionSpec {
  const old = doc.toString();
  let [from, end] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (end < shorter - from && old.at(-1 - end) === text.at(-1 - end)) end++;
  return {
    changes: { from, to: old.length - end, insert: text.slice(from, text.length - end) },
    annotations: isolateHistory.of('full'),
  };
}

/** The file's state, brought up to this text. */
export function stateOf(file: string, text: string): EditorState {
  const known = states.get(file) ?? newState(file, text);
  const state = known.doc.toString() === text ? known : known.update(changeTo(known, text)).state;
  states.set(file, state);
  return state;
}

/** Runs a command such as undo while no YAML is shown. */
export function runCommand(file: string, text: string, command: StateCommand): void {
  command({
    state: stateOf(file, text),
    dispatch: ({ state }) => {
      states.set(file, state);
      edit(file, { text: state.doc.toString() });
    },
  });
}
