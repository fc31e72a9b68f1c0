/** A whole request and its reply. A small model follows these better than it follows rules. */
export interface Example {
  goal: string;
  steps: string[];
  /** The made-up app Music, unless this names another. */
  app?: string;
  screen: string[];
  /** A line after the screen. */
  remark?: string;
  reply: object;
}

export const OPENED = 'Open Music: com.example.music is in front. The page is now "Music".';
export const PLAYLIST = 'Make a playlist called Road Trip';
export const TYPED = 'Type "Road Trip" into the "Name" field: The field now contains "Road Trip".';
export const REMOVAL = [OPENED, 'Tap "Remove": The page is now "Remove this song?".'];
export const NOT_FOUND = 'Find "Yesterday" and tap it: FAILED. Nothing on this page matches "Yesterday".';

const jsonOf = (reply: object): string =>
  `{${Object.entries(reply)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`)
    .join(', ')}}`;

export function formatExamples(examples: Example[]): string {
  const texts = examples.map(({ goal, steps, app = 'com.example.music', screen, remark, reply }) =>
    [
      `Goal: ${goal}`,
      'Steps so far:',
      steps.map((step, position) => `${position + 1}. ${step}`).join('\n') || 'None.',
      `<screen>\nApp: ${app}\n${screen.join('\n')}\n</screen>`,
      ...(remark ? [remark] : []),
      jsonOf(reply),
    ].join('\n'),
  );
  return ['Examples:', ...texts].join('\n\n');
}
