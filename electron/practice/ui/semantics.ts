import type { App } from '../apps/app';
import type { View } from './view';

const textsIn = ({ text, children = [] }: View): string[] => [
  ...(text ? [text] : []),
  ...children.flatMap(textsIn),
];

/** As Flutter reports a page: no ids, a row's texts in one description, nothing clickable, icons left out. */
function sparse(view: View): View[] {
  const { bounds, scrollRange, children = [] } = view;
  if (view.hint !== undefined) return [{ ...view, id: undefined }];
  const plain = { className: 'android.view.View', bounds };
  if (!view.onTap && children.length > 0)
    return [{ ...plain, scrollRange, children: children.flatMap(sparse) }];
  const description = textsIn(view).join('\n');
  return description ? [{ ...plain, description }] : [];
}

/** What an app reports to accessibility services about a window, which may be much less than it draws. */
export function reported(window: View, semantics: App['semantics']): View {
  const { className, bounds } = window;
  if (semantics === 'sparse') return { className, bounds, children: sparse(window) };
  if (semantics === 'none')
    return { className, bounds, children: [{ className: 'android.view.SurfaceView', bounds }] };
  return window;
}
