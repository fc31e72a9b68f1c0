import { type Context, defineApp, type Page, type Row } from './app';

type Data = Record<'title' | 'body', string>[];

const list = ({ data, open }: Context<Data>): Page => ({
  title: 'Notes',
  toolbarButton: { label: 'New', id: 'new', onTap: () => open('editor') },
  rows: data.map((note): Row => ({
    kind: 'link',
    title: note.title,
    summary: note.body,
    onTap: () => open('editor', note.title, { ...note }),
  })),
});

function editor({ data, visit, field, restart }: Context<Data>): Page {
  const save = (): void => {
    const others = data.filter(({ title }) => title !== visit.subject);
    data.splice(0, data.length, { title: field('title') || 'Untitled', body: field('body') }, ...others);
    restart();
  };
  return {
    title: visit.subject ? 'Edit note' : 'New note',
    toolbarButton: { label: 'Save', id: 'save', onTap: save },
    rows: [
      { kind: 'field', id: 'title', hint: 'Title' },
      { kind: 'field', id: 'body', hint: 'Note' },
    ],
  };
}

/** Models an app made with Flutter. */
export const notes = defineApp<Data>({
  id: 'com.example.notes',
  label: 'Notes',
  badge: { colour: '#e8710a', icon: 'layers' },
  activity: '.MainActivity',
  system: false,
  version: { name: '1.3', code: 13 },
  permissions: ['android.permission.CAMERA', 'android.permission.POST_NOTIFICATIONS'],
  semantics: 'sparse',
  freshData: () => [
    { title: 'Groceries', body: 'Milk, bread, apples' },
    { title: 'Bike lock', body: 'The code is 4821' },
  ],
  pages: { main: list, editor },
});
