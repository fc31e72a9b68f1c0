/**
 * Tests that pass on the unbroken app. After `before`, the test taps `button`, and the app shows `result`.
 * `before` types into a field, and nothing asserts that field.
 */
export const tasks = {
  phone: {
    before: [
      'launchApp: {clearState: true}',
      'tapOn: Email',
      'inputText: demo@example.com',
      'tapOn: Password',
      'inputText: practice',
      'hideKeyboard',
    ],
    button: 'Sign in',
    result: 'Desk Lamp',
  },
  todomvc: {
    before: [
      'openLink: ${SITE}examples/react/',
      'tapOn: What needs to be done?',
      'inputText: Buy milk',
      'pressKey: Enter',
      'tapOn: Completed',
    ],
    button: 'Active',
    result: 'Buy milk',
  },
  swagger: {
    before: ['openLink: ${SITE}', 'tapOn: Filter by tag or path', 'inputText: orders'],
    button: 'List the orders',
    result: 'No parameters',
  },
};

export const ERROR = 'Error: card declined';

/** A test either asserts the result too, or only that no error is shown. */
export function flowOf(app: string, asserts: 'result' | 'no error') {
  const { before, button, result } = tasks[app];
  const steps = [
    ...before,
    `tapOn: ${button}`,
    ...(asserts === 'result' ? [`assertVisible: ${result}`] : []),
    `assertNotVisible: "${ERROR}"`,
  ];
  return `appId: com.example.shop\n---\n${steps.map((step) => `- ${step}\n`).join('')}`;
}

/** Each way to break an app, with the tests that assert what it breaks. */
export const mutations = {
  'wrong text': ['result'],
  'longer text': ['result'],
  'missing text': ['result'],
  'invisible text': ['result'],
  'clipped text': ['result'],
  'text off the screen': ['result'],
  'missing control': ['result', 'no error'],
  'dead control': ['result'],
  'disabled control': ['result'],
  'covered control': ['result'],
  'lost character': ['result', 'no error'],
  'error at once': ['result', 'no error'],
  'late error': ['no error'],
  // A toast on a phone, and text that inline tags split on a page.
  'error outside one node': ['result', 'no error'],
  crash: ['result', 'no error'],
  'blank screen': ['result', 'no error'],
  // A tree that is cut short on a phone, and status 500 for a page.
  'broken answer': ['result', 'no error'],
};
