import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const marked = (tone: string): Record<string, string> => ({ boxShadow: `inset 3px 0 var(--${tone})` });

/** In the window's own colours, which follow light and dark. */
export const editorLook = [
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: '12.5px/1.7 var(--mono)' },
    '.cm-content': { padding: '8px 0', caretColor: 'var(--text)' },
    '.cm-line': { padding: '0 12px' },
    '.cm-gutters': { color: 'var(--muted)', background: 'var(--raised)', borderColor: 'var(--line)' },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 8px 0 12px' },
    '.cm-activeLine': { background: 'var(--raised)' },
    '.cm-tooltip': {
      background: 'var(--surface)',
      border: '1px solid var(--line-strong)',
      borderRadius: '6px',
      boxShadow: 'var(--shadow)',
    },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
      color: 'var(--text)',
      background: 'var(--accent-soft)',
    },
    '.cm-completionDetail': { color: 'var(--muted)', font: '12px Inter, sans-serif', marginLeft: '12px' },
    '.cm-lintRange-error': { background: 'none', textDecoration: 'underline wavy var(--bad)' },
    '.cm-lintRange-warning': { background: 'none', textDecoration: 'underline wavy var(--warn)' },
    '[data-status=passed]': marked('good'),
    '[data-status=skipped]': marked('line-strong'),
    '[data-status=warned]': marked('warn'),
    '.cm-line[data-status=failed]': { ...marked('bad'), background: 'var(--bad-soft)' },
    '.cm-line[data-status=running]': { ...marked('accent'), background: 'var(--accent-soft)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--good)' },
      { tag: [tags.comment, tags.meta, tags.punctuation], color: 'var(--muted)' },
    ]),
  ),
];
