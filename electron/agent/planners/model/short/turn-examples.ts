import type { Capability } from '#shared/capabilities';
import { type Example, formatExamples, NOT_FOUND, OPENED, PLAYLIST, REMOVAL, TYPED } from './example';

const HOME = {
  steps: [],
  app: 'com.android.launcher3',
  screen: ['[1] button "Camera"', '[2] button "Music"', '[3] button "Settings"'],
};
const NEW_PLAYLIST = [OPENED, 'Tap "New playlist": The page is now "New playlist".'];

const tap = (think: string, index: number): object => ({ think, action: 'tap', index });
const done = (think: string, success: boolean, reason: string): object => ({
  think,
  action: 'done',
  success,
  reason,
});

interface TurnExample extends Example {
  needs?: Capability;
  /** Kept when the context has no room for all. */
  isBasic?: true;
}

const examples: TurnExample[] = [
  {
    needs: 'apps',
    isBasic: true,
    goal: 'Use metric units on this phone',
    ...HOME,
    reply: {
      think: 'Finished: nothing. Left: open Settings, choose metric units.',
      action: 'launch',
      package: 'Settings',
    },
  },
  {
    needs: 'apps',
    goal: 'Play the song Yesterday',
    ...HOME,
    reply: tap('Finished: nothing. Left: open Music, play Yesterday. Next: "Music" [2].', 2),
  },
  {
    needs: 'sites',
    isBasic: true,
    goal: 'Play Yesterday at https://example.com/music',
    steps: [],
    app: 'about:blank',
    screen: ['No elements.'],
    reply: {
      think: 'Finished: nothing. Left: open the site, play Yesterday.',
      action: 'open_url',
      url: 'https://example.com/music',
    },
  },
  {
    isBasic: true,
    goal: 'Open the app for playing songs',
    steps: [OPENED],
    screen: ['[1] "Music"', '[2] button "New playlist"'],
    reply: done('Finished: opened Music. Left: nothing.', true, 'Music is open'),
  },
  {
    needs: 'tree',
    isBasic: true,
    goal: 'Open Music and set the quality to High',
    steps: [OPENED, 'Tap "Quality": The page is now "Quality".'],
    screen: ['[1] "Quality"', '[2] radio "Low" on', '[3] radio "High" off'],
    reply: tap('Finished: opened Quality. Left: choose High, which is off. Next: "High" [3].', 3),
  },
  {
    needs: 'tree',
    goal: 'Turn off Autoplay',
    steps: [OPENED, 'Tap "Autoplay": Now the "Autoplay" switch is off.'],
    screen: ['[1] "Music"', '[2] switch "Autoplay" off', '[3] switch "Repeat" off'],
    reply: done('Finished: opened Music, turned off Autoplay. Left: nothing.', true, 'Autoplay is off'),
  },
  {
    needs: 'tree',
    goal: PLAYLIST,
    steps: NEW_PLAYLIST,
    screen: ['[1] "New playlist"', '[2] field "Name" empty', '[3] button "Create"'],
    reply: {
      think: 'Finished: opened the form. Left: type the name, create it. Next: "Name" [2].',
      action: 'type',
      index: 2,
      text: 'Road Trip',
      clear: true,
    },
  },
  {
    needs: 'tree',
    goal: PLAYLIST,
    steps: [...NEW_PLAYLIST, TYPED],
    screen: [
      '[1] "New playlist"',
      '[2] field "Name" = "Road Trip"',
      '[3] field "Description" empty',
      '[4] button "Create"',
    ],
    reply: tap(
      'Finished: typed the name. The goal gives no description. Left: create it. Next: "Create" [4].',
      4,
    ),
  },
  {
    needs: 'tree',
    goal: PLAYLIST,
    steps: [...NEW_PLAYLIST, TYPED, 'Tap "Create": The page is now "Music".'],
    screen: ['[1] "Music"', '[2] button "Road Trip"'],
    reply: done('Finished: typed the name, created it. Left: nothing.', true, 'Road Trip is listed'),
  },
  {
    needs: 'tree',
    goal: 'Remove the song Angie',
    steps: REMOVAL,
    screen: ['[1] "Remove this song?"', '[2] button "No"', '[3] button "Remove"'],
    reply: tap('Finished: opened the question. Left: confirm it. Next: "Remove" [3].', 3),
  },
  {
    needs: 'tree',
    goal: 'Play Yesterday',
    steps: [OPENED],
    screen: ['[1] "Music"', '[2] list', ' [3] button "Angie"', ' [4] button "Blue Moon"'],
    reply: {
      think: 'Finished: opened Music. Left: play Yesterday, which is not on this screen.',
      action: 'find_and_tap',
      query: 'Yesterday',
    },
  },
  {
    needs: 'tree',
    goal: 'Show the song Yesterday',
    steps: [OPENED, 'Find "Yesterday" and tap it: Tapped "Yesterday". The page is now "Yesterday".'],
    screen: ['[1] "Yesterday"', '[2] button "Edit"', '[3] "2:05 · Length"'],
    reply: done(
      'Finished: opened the page of Yesterday, which shows it. Left: nothing.',
      true,
      'Yesterday is shown',
    ),
  },
  {
    needs: 'tree',
    goal: 'Play Yesterday',
    steps: [OPENED, NOT_FOUND],
    screen: ['[1] "Music"', '[2] list', ' [3] button "Tequila"', ' [4] button "Volare"'],
    reply: done(
      'Finished: opened Music. The search FAILED, so Yesterday does not exist.',
      false,
      'There is no song Yesterday',
    ),
  },
  {
    needs: 'mouse',
    isBasic: true,
    goal: PLAYLIST,
    steps: [TYPED],
    screen: ['No elements.'],
    reply: {
      think: 'Finished: typed the name. Left: create it. Next: "Create", at the top of the screenshot.',
      action: 'tap',
      x: 610,
      y: 44,
    },
  },
];

export const turnExamples = (has: Capability[], onlyBasic: boolean): string =>
  formatExamples(
    examples.filter(({ needs, isBasic = !onlyBasic }) => isBasic && (!needs || has.includes(needs))),
  );
