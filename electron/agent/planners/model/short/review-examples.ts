import { formatExamples, NOT_FOUND, OPENED, PLAYLIST, REMOVAL, TYPED } from './example';

export const NOT_SUBMITTED = 'No button was tapped after the typing, so the text is not saved or sent.';
const FORM = ['[1] "New playlist"', '[2] field "Name" = "Road Trip"', '[3] button "Create"'];

const yes = (reason: string, ...evidence: number[]): object => ({ reason, reached: true, evidence });
const no = (reason: string): object => ({ reason, reached: false, evidence: [] });

export const reviewExamples = formatExamples([
  {
    goal: 'Open Music, tap Albums',
    steps: [OPENED, 'Tap "Albums": The page is now "Albums".'],
    screen: ['[1] "Albums"', '[2] button "Greatest Hits"'],
    reply: yes('The goal asks to open Albums, and the page is "Albums".', 1),
  },
  {
    goal: 'Set the quality to High',
    steps: [OPENED, 'Tap "Quality": The page is now "Quality".'],
    screen: ['[1] "Quality"', '[2] radio "Low" on', '[3] radio "High" off'],
    reply: no('The goal asks for High, but "High" is still off.'),
  },
  {
    goal: 'Turn off Autoplay',
    steps: [OPENED, 'Tap "Autoplay": Now the "Autoplay" switch is off.'],
    screen: ['[1] "Music"', '[2] button "Autoplay"', ' [3] switch near "Autoplay" off'],
    reply: yes('The goal asks to turn Autoplay off, and it is off.', 3),
  },
  {
    goal: PLAYLIST,
    steps: [OPENED, TYPED],
    screen: FORM,
    remark: NOT_SUBMITTED,
    reply: no('The goal asks to make the playlist, but the name is only typed, and "Create" was not tapped.'),
  },
  {
    goal: PLAYLIST,
    steps: [OPENED, TYPED, 'Tap "Create": The page is now "Road Trip".'],
    screen: ['[1] "Road Trip"', '[2] button "Edit"'],
    reply: yes('The goal asks to make the playlist, and it was created.', 1),
  },
  {
    goal: 'Type Road Trip into Name',
    steps: [OPENED, TYPED],
    screen: FORM,
    remark: NOT_SUBMITTED,
    reply: yes('The goal asks only to type the name, and it is typed.', 2),
  },
  {
    goal: 'Open Music, type "Road Trip" into Name, tap Create',
    steps: [OPENED, TYPED, 'Tap "Create": The page is now "Road Trip".'],
    screen: ['[1] "Road Trip"', '[2] button "Edit"'],
    reply: yes('The goal ends with tapping Create, and step 3 tapped "Create".', 1),
  },
  {
    goal: 'Remove the song Angie',
    steps: REMOVAL,
    screen: ['[1] "Remove this song?"', '[2] button "No"', '[3] button "Remove"'],
    reply: no('The goal asks to remove Angie, but the screen still asks to confirm.'),
  },
  {
    goal: 'Remove the song Angie',
    steps: [...REMOVAL, 'Tap "Remove": The page is now "Music". Gone: "Angie".'],
    screen: ['[1] "Music"', '[2] button "Blue Moon"'],
    reply: yes('The goal asks to remove Angie, and it is gone.'),
  },
  {
    goal: 'Play Yesterday',
    steps: [OPENED, NOT_FOUND],
    screen: ['[1] "Music"', '[2] button "Angie"'],
    reply: no('The goal asks to play Yesterday, but the step failed.'),
  },
  {
    goal: 'Make songs fade out after 10 seconds',
    steps: [
      OPENED,
      'Tap "Fade": The page is now "Fade".',
      'Tap "10 seconds": Now the "Never" radio is off, the "10 seconds" radio is on.',
    ],
    screen: ['[1] "Fade"', '[2] radio "Never" off', '[3] radio "10 seconds" on'],
    reply: yes('The goal asks for 10 seconds, and "10 seconds" is on.', 3),
  },
]);
