import { defineApp } from './app';

const FACES = [4, 1, 6, 3, 5, 2];

/** Models a game, which draws on a canvas and has an empty tree. */
export const dice = defineApp<{ rolls: number }>({
  id: 'com.example.dice',
  label: 'Dice',
  badge: { colour: '#188038', icon: 'die' },
  activity: '.GameActivity',
  system: false,
  version: { name: '1.0', code: 1 },
  semantics: 'none',
  freshData: () => ({ rolls: 0 }),
  pages: {
    main: ({ data }) => ({
      title: 'Dice',
      rows: [
        { kind: 'picture', badge: { colour: '#188038', icon: 'die' } },
        {
          kind: 'note',
          text: data.rolls ? `You rolled ${FACES[data.rolls % FACES.length] ?? 1}` : 'Your turn',
        },
        { kind: 'button', label: 'Roll', id: 'roll', onTap: () => data.rolls++ },
      ],
    }),
  },
});
