import { chromium } from 'playwright-core';
import { expect, it } from 'vitest';
import { DISABLE_FEATURES } from './disabled-features';

const featuresIn = (text) => text.match(/--disable-features=(\S+)/)[1].split(',');

it('disables every feature that Playwright disables', async () => {
  // Node refuses Chromium's options, and the error has the command line.
  const { message } = await chromium.launch({ executablePath: process.execPath }).catch((error) => error);
  expect(featuresIn(DISABLE_FEATURES)).toEqual(expect.arrayContaining(featuresIn(message)));
});
