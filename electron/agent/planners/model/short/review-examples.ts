import { formatExamples, NOT_FOUND, OPENED, PLAYLIST, REMOVAL, TYPED } from './example';

const yes = (reason: string, ...evidence: number[]): object => ({ reason, reached: true, evidence });
const no = (reason: string): object => ({ reason, reached: false, evidence: [] });

export const reviewExamples = formatExamples([
  {
    goal: 'Open Music, tap Albums',
    steps: [OPENED, 'Tap "Albums": The page is now "Albums".'],
    screen: ['[1] "Albums"', '[2] button "Greatest Hits"'],
    reply: yes('Needed: Albums is open. Seen: the page is [1] "Albums".', 1),
  },
  {
    goal: 'Set the quality to High',
    steps: [OPENED, 'Tap "Quality": The page is now "Quality".'],
    screen: ['[1] "Quality"', '[2] radio "Low" on', '[3] radio "High" off'],
    reply: no('Needed: "High" is on. Seen: [3] "High" is off.'),
  },
  {
    goal: 'Turn off Autoplay',
    steps: [OPENED, 'Tap "Autoplay": Now the "Autoplay" switch is off.'],
    screen: ['[1] "Music"', '[2] switch "Autoplay" off'],
    reply: yes('Needed: "Autoplay" is off. Seen: [2] "Autoplay" is off.', 2),
  },
  {
    goal: PLAYLIST,
    steps: [OPENED, TYPED],
    screen: ['[1] "New playlist"', '[2] field "Name" = "Road Trip"', '[3] button "Create"'],
    reply: no('Needed: Road Trip is created. Seen: the form is still open, with [3] "Create".'),
  },
  {
    goal: PLAYLIST,
    steps: [OPENED, TYPED, 'Tap "Create": The page is now "Road Trip".'],
    screen: ['[1] "Road Trip"', '[2] button "Edit"'],
    reply: yes('Needed: Road Trip is created. Seen: the form is closed, and [1] is "Road Trip".', 1),
  },
  {
    goal: 'Remove the song Angie',
    steps: REMOVAL,
    screen: ['[1] "Remove this song?"', '[2] button "No"', '[3] button "Remove"'],
    reply: no('Needed: Angie is gone. Seen: [1] still asks to confirm.'),
  },
  {
    goal: 'Remove the song Angie',
    steps: [...REMOVAL, 'Tap "Remove": The page is now "Music". Gone: "Angie".'],
    screen: ['[1] "Music"', '[2] button "Blue Moon"'],
    reply: yes('Needed: Angie is gone. Seen: step 3 says that Angie is gone.'),
  },
  {
    goal: 'Play Yesterday',
    steps: [OPENED, NOT_FOUND],
    screen: ['[1] "Music"', '[2] button "Angie"'],
    reply: no('Needed: Yesterday plays. Seen: the step failed, and nothing plays.'),
  },
]);
