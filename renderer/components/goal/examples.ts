const FILL_THE_CART =
  'open Shop, tap Sign out if it appears, type "demo@example.com" into Email, type "practice" into Password, tap Sign in, tap "Add" next to "Desk Lamp", tap Cart';

/** Goals that work on the practice phone, with or without a model. */
export const examples = {
  'Dark theme': 'open Settings, tap Display, turn on Dark theme, check that "Dark theme" is on',
  'New contact':
    'open Contacts, tap Create contact, type "Corner Cafe" into Name, type "5550199" into Phone, tap Save, check that "Corner Cafe" is visible',
  'Shop order': `${FILL_THE_CART}, tap Pay now, check that "Order placed" is visible`,
  'A crash': `${FILL_THE_CART}, tap Apply code, check that "Total" is visible`,
};

/** The practice iPhone has other settings and no contacts. */
export const examplesFor = (platform: string): Record<string, string> =>
  platform === 'ios'
    ? {
        'Dark appearance': 'open Settings, turn on Dark Appearance, check that "Dark Appearance" is on',
        'Shop order': examples['Shop order'],
        'A crash': examples['A crash'],
      }
    : examples;
