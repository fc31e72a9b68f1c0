import { z } from 'zod';

export const PRACTICE_IPHONE = 'practice-iphone';

/** `other` is any driver that has only W3C actions and an XML source. */
export const webDriverPlatforms = ['ios', 'android', 'mac', 'windows', 'web', 'other'] as const;
export type WebDriverPlatform = (typeof webDriverPlatforms)[number];

export const MAX_SESSIONS = 100;
export const MAX_CAPS_LENGTH = 64 * 1024;
export const [DEFAULT_IDLE_SECONDS, MAX_IDLE_SECONDS] = [120, 3600];

export const capsSchema = z.record(z.string(), z.json());
export type Caps = z.infer<typeof capsSchema>;

/** A WebDriver device as the user describes it. */
export const webDriverRequestSchema = z.object({
  name: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(100)
    .regex(/^[^,#\p{Cc}]*$/u, 'must not contain a comma or #'),
  address: z.string().trim().max(2000),
  /** JSON. */
  caps: z.string().max(MAX_CAPS_LENGTH),
  user: z.string().trim().max(300).optional(),
  key: z.string().trim().max(2000).optional(),
  uploadUrl: z.string().trim().max(2000).optional(),
  idleSeconds: z.int().min(1).max(MAX_IDLE_SECONDS).optional(),
});
export type WebDriverRequest = z.infer<typeof webDriverRequestSchema>;

/** The platform is in the id, so that what a device can do is known without a session. */
export const webDriverId = (platform: WebDriverPlatform, name: string): string =>
  `webdriver:${platform}:${name}`;

export interface WebDriverName {
  platform: WebDriverPlatform;
  name: string;
  /** Counts from 1. Each further session of one saved device has `#2`, `#3` and so on after its id. */
  copy: number;
}

export function parseWebDriverId(id: string): WebDriverName | undefined {
  const [, written, name, copy = '1'] = /^webdriver:(\w+):([^#]+)(?:#([1-9]\d{0,2}))?$/.exec(id) ?? [];
  const platform = webDriverPlatforms.find((each) => each === written);
  return platform && name !== undefined ? { platform, name, copy: Number(copy) } : undefined;
}

const IPHONE = { platformName: 'iOS', 'appium:automationName': 'XCUITest' };

/** Starting points for the window's form. */
export const webDriverPresets = {
  'Local Appium': {
    address: 'http://127.0.0.1:4723',
    caps: { ...IPHONE, 'appium:deviceName': 'iPhone 16' },
  },
  'Selenium Grid': { address: 'http://127.0.0.1:4444', caps: { browserName: 'chrome' } },
  BrowserStack: {
    address: 'https://hub-cloud.browserstack.com/wd/hub',
    caps: { ...IPHONE, 'bstack:options': { deviceName: 'iPhone 16', osVersion: '18' } },
  },
  'Sauce Labs': {
    address: 'https://ondemand.us-west-1.saucelabs.com/wd/hub',
    caps: { ...IPHONE, 'appium:deviceName': 'iPhone.*', 'sauce:options': { appiumVersion: 'latest' } },
  },
  LambdaTest: {
    address: 'https://mobile-hub.lambdatest.com/wd/hub',
    caps: {
      platformName: 'iOS',
      'lt:options': { deviceName: 'iPhone 16', platformVersion: '18', isRealMobile: true, w3c: true },
    },
  },
} satisfies Record<string, { address: string; caps: Caps }>;
