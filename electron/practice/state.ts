import { z } from 'zod';

const strings = z.record(z.string(), z.string());

/** One page on an app's back stack. */
const visitSchema = z.object({
  page: z.string(),
  subject: z.string(),
  /** Numbers the window, as Android's tokens do. */
  token: z.number(),
  scroll: z.number(),
  fields: strings,
  focus: z.string().optional(),
  /** Whether all of the focused field is selected. */
  selected: z.boolean().optional(),
  dialog: z.string().optional(),
  error: z.string().optional(),
});
export type Visit = z.infer<typeof visitSchema>;

/** The Portal and ADBKeyBoard, by version code. Unlike the apps, they can be removed. */
const addOns = (): Record<string, number> => ({ 'com.mobilerun.portal': 72, 'com.android.adbkeyboard': 2 });

/** All that the phone remembers, as plain data so that it can be kept between commands. */
export const stateSchema = z.object({
  front: z.string(),
  tasks: z.record(z.string(), z.array(visitSchema)),
  appData: z.record(z.string(), z.unknown()),
  /** Keyed `namespace/name`, as the `settings` command sees them. */
  settings: strings,
  keyboardShown: z.boolean(),
  awake: z.boolean(),
  /** The lock screen, while it is up. */
  lock: visitSchema.optional(),
  clipboard: z.string().optional(),
  /** The app whose crash dialog is up. */
  crashed: z.string().optional(),
  lastToken: z.number(),
  log: z.array(z.string()),
  /** Of the apps that are running. */
  pids: z.record(z.string(), z.number()).default({}),
  installed: z.record(z.string(), z.number()).default(addOns),
  crashes: z.array(z.object({ app: z.string(), pid: z.number(), time: z.string() })).default([]),
});
export type PhoneState = z.infer<typeof stateSchema>;

export const LAUNCHER = 'com.android.launcher3';
export const STOCK_KEYBOARD = 'com.android.inputmethod.latin/.LatinIME';
export const SYSTEM_PID = 560;
export const LOCK_PIN = 'lock/pin';
export const FORCED_SIZE = 'global/display_size_forced';
export const NIGHT_MODE = 'secure/ui_night_mode';

export const freshState = (): PhoneState => ({
  front: LAUNCHER,
  tasks: {},
  appData: {},
  settings: {
    [NIGHT_MODE]: '1',
    'secure/default_input_method': STOCK_KEYBOARD,
    'global/wifi_on': '1',
    'system/accelerometer_rotation': '1',
  },
  keyboardShown: false,
  awake: true,
  lastToken: 0,
  log: [],
  pids: {},
  installed: addOns(),
  crashes: [],
});

/** The phone's clock, as Android's reports write it. */
export const timestamp = (): string => new Date().toISOString().slice(0, 23).replace('T', ' ');
