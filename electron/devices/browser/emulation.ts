import type { Condition } from '#shared/suites/conditions';
import type { Tab } from './tab';

/** Chrome's default sizes, in pixels. */
const FONT_SIZES = { standard: 16, fixed: 13 };

/** Sets a tab to a condition, or back to the defaults. As in Chrome's settings, text that is sized in pixels does not scale. */
export async function emulateOn(
  tab: Tab,
  { dark, fontScale = 1, language }: Partial<Condition> = {},
): Promise<void> {
  const { cdp, page } = tab;
  const { userAgent } = await cdp.send('Browser.getVersion');
  const fontSizes = {
    standard: Math.round(FONT_SIZES.standard * fontScale),
    fixed: Math.round(FONT_SIZES.fixed * fontScale),
  };
  await tab.unlessDialog(
    Promise.all([
      page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' }),
      cdp.send('Page.setFontSizes', { fontSizes }),
      // Tabs that share a process share this setting, and the second one is refused.
      cdp.send('Emulation.setLocaleOverride', { locale: language }).catch(() => undefined),
      cdp.send('Emulation.setUserAgentOverride', {
        userAgent: language ? userAgent : '',
        acceptLanguage: language,
      }),
    ]),
  );
}
