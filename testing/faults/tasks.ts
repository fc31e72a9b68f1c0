import { appById } from '../../electron/practice/apps/installed';

const tap = (text: string, isRisky = false) => ({
  action: { action: 'tap', text },
  commands: [{ tapOn: text }],
  isRisky,
});

const type = (id: string | undefined, hint: string, text: string) => ({
  action: { action: 'type', id, text },
  hint,
  commands: [{ tapOn: hint }, { inputText: text }],
});

const pageOf = ({ tasks }, app: string) => tasks[app]?.at(-1) ?? { page: 'main', fields: {} };

/**
 * Short jobs on the practice phone. `next` gives the move that the phone's true state calls for, or nothing once
 * the job is done. The screen then has the text that it `shows`, and the one that `stays` to spoil a check against it.
 */
export const tasks = {
  note(text: string) {
    const app = 'com.example.notes';
    const moves = [tap('New'), type(undefined, 'Title', text), tap('Save')];
    return {
      app,
      moves,
      shows: text,
      stays: 'Groceries',
      fitsSideways: true,
      next(state) {
        const { page, fields } = pageOf(state, app);
        if (page === 'editor') return moves[fields.title === text ? 2 : 1];
        return state.appData[app]?.some(({ title }) => title === text) ? undefined : moves[0];
      },
    };
  },

  search(text: string) {
    const app = 'com.android.contacts';
    const moves = [type('search', 'Search contacts', text)];
    return {
      app,
      moves,
      shows: text,
      stays: 'No contacts found',
      fitsSideways: true,
      next: (state) => (pageOf(state, app).fields.search === text ? undefined : moves[0]),
    };
  },

  order() {
    const app = 'com.example.shop';
    const moves = [tap('Cart (1)'), tap('Pay now', true)];
    moves[0].commands = [{ tapOn: { id: 'cart' } }];
    return {
      app,
      moves,
      shows: 'Order placed',
      stays: 'Keep shopping',
      prepare: (state) =>
        (state.appData[app] = { ...appById(app).freshData(), signedIn: true, cart: ['Desk Lamp'] }),
      next: (state) =>
        state.appData[app].orders.length > 0 ? undefined : moves[pageOf(state, app).page === 'cart' ? 1 : 0],
    };
  },
};

/** What a run is asked to check at its end. */
export function checkOf({ check, task }) {
  if (check === 'forbids a text') return { text: task.stays, is: 'not visible' };
  return { text: check === 'holds' ? task.shows : 'Never shown', is: 'visible' };
}
