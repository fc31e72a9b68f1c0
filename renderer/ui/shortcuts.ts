/** What it does, then each key that does it. */
export type Shortcut = readonly [does: string, ...keys: string[]];

/** Every key that the page binds, by place. */
export const shortcuts = {
  Everywhere: [
    ['Device, Runs, Tests, Suites, Explore', '1', '2', '3', '4', '5'],
    ['Back, forward', 'alt+left', 'alt+right'],
    ['Choose a device', 'd'],
    ['Settings', 'comma'],
    ['This sheet', '?'],
  ],
  'Lists and fields': [
    ['Move in a list', 'up', 'down'],
    ['The first or the last', 'home', 'end'],
    ['The next control', 'tab'],
    ['Confirm', 'enter'],
    ['Leave, cancel or close', 'escape'],
  ],
  Device: [
    ['Write a goal', 'g'],
    ['Run the goal', 'enter'],
    ['A new line in the goal', 'shift+enter'],
    ['Run any action manually', 'k'],
    ['Read the screen again', 'f'],
    ['Select all in the phone’s field', 'mod+a'],
    ['Stop typing on the phone', 'escape'],
  ],
  'A running goal': [
    ['Approve', 'a'],
    ['Change the action', 'c'],
    ['Reject', 'r'],
    ['Allow for this run', 'l'],
    ['Pause, resume or hand back', 'p'],
    ['One step, while paused', 'o'],
    ['Take over', 't'],
    ['Send a hint', 'h'],
    ['Stop', 's'],
  ],
  Elements: [
    ['Show and search the elements', 'e'],
    ['Numbered boxes', 'n'],
    ['Tap the selected element', 'enter'],
  ],
  'Saved runs': [
    ['Search', 'f'],
    ['Open the run', 'enter'],
    ['Move by a page', 'pageup', 'pagedown'],
    ['Select the run', 'space'],
    ['Extend selection', 'shift+up', 'shift+down'],
    ['Select all', 'mod+a'],
    ['Clear selection', 'escape'],
    ['Move to the trash', 'delete', 'backspace'],
    ['Undo', 'mod+z'],
  ],
  'An opened run': [
    ['Previous or next step', 'left', 'right'],
    ['Play or pause', 'space'],
    ['The screen before or after', 'b'],
    ['Elements, Model, Log', 'e', 'm', 'l'],
  ],
  Comparing: [['Previous or next difference', 'p', 'n']],
  Tests: [
    ['Save', 'mod+s'],
    ['Run the step at the cursor', 'mod+enter'],
    ['Rename the test', 'f2'],
    ['Delete the test or the step', 'delete'],
    ['Move the step', 'alt+up', 'alt+down'],
    ['Select several steps', 'shift+up', 'shift+down'],
    ['Undo, redo', 'mod+z', 'mod+shift+z'],
    ['Suggest, in YAML', 'ctrl+space'],
    ['Accept a suggestion, or indent. Press Esc first to leave', 'tab'],
  ],
} as const satisfies Record<string, readonly Shortcut[]>;

type KeysOf<Row> = Row extends readonly [string, ...infer Keys] ? Keys[number] : never;
/** Only a key that the sheet lists can be bound. */
export type ListedKey = KeysOf<(typeof shortcuts)[keyof typeof shortcuts][number]>;
