import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import { readdirSync } from 'node:fs';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const tests = ['**/*.test.ts', 'e2e/**', 'testing/**'];

// The folders of electron/, top first. A folder imports only from the rows below its own.
const layers = [
  ['desktop', 'cli'],
  ['web', 'mcp'],
  ['api'],
  ['runner'],
  ['services'],
  ['flows'],
  ['agent'],
  ['models'],
  ['session'],
  ['actions'],
  ['runs'],
  ['masking'],
  ['images'],
  ['devices'],
  ['practice'],
  ['storage'],
  ['system'],
];

const folders = (names, message) => ({ regex: `^(\\.\\./)+(electron/)?(${names.join('|')})(/|$)`, message });
const noElectron = { regex: '^electron(/|$)', message: 'Only electron/desktop may import Electron.' };
const noNode = { regex: `^(node:|(${builtinModules.join('|')})$)`, message: 'This code runs in a browser.' };
const noTesting = folders(['testing', 'e2e'], 'Test support is not part of the product.');
const noRenderer = folders(['renderer'], 'Reach the renderer through the contract in shared/.');
const noMain = folders(['electron'], 'Reach the main process through the contract in shared/.');

const boundary = (folder, patterns) => ({
  files: [`${folder}/**`],
  ignores: tests,
  rules: { 'no-restricted-imports': ['error', { patterns: [noTesting, ...patterns] }] },
});

const layerBoundaries = layers.flatMap((row, depth) =>
  row.map((folder) => {
    const notBelow = layers
      .slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    const startsPracticePhone = folder === 'devices' || folder === 'cli';
    return boundary(`electron/${folder}`, [
      noRenderer,
      folders(notBelow, 'Imports point down the list of layers in eslint.config.js.'),
      {
        regex: startsPracticePhone ? '\\.\\./practice/(?!start$)' : '/practice/',
        message: 'Reach the practice phone through its sockets.',
      },
      ...(folder === 'desktop' ? [] : [noElectron]),
    ]);
  }),
);

const rendererLayers = [['app'], ['features'], ['components'], ['stores'], ['ui', 'api']];
const inBrowser = [noElectron, noNode, noMain];

const rendererBoundaries = rendererLayers
  .slice(1)
  .flatMap((row, above) =>
    row.map((folder) =>
      boundary(`renderer/${folder}`, [
        ...inBrowser,
        folders(
          rendererLayers.slice(0, above + 1).flat(),
          'Imports point down the list of layers in eslint.config.js.',
        ),
      ]),
    ),
  );

const features = readdirSync(new URL('renderer/features', import.meta.url));

const featureBoundaries = features.map((feature) =>
  boundary(`renderer/features/${feature}`, [
    ...inBrowser,
    folders(
      ['app', ...features.filter((other) => other !== feature)],
      'What two features share belongs in components/ or stores/.',
    ),
  ]),
);

/** The parser's options say where the types come from. */
export const configWith = (parserOptions) =>
  defineConfig(
    { ignores: ['dist', 'release', 'test-results'] },
    js.configs.recommended,
    { languageOptions: { globals: globals.node } },
    { files: ['**/*.{ts,tsx}'], extends: [tseslint.configs.recommended] },
    {
      files: ['{electron,renderer,shared}/**/*.{ts,tsx}'],
      ignores: tests,
      extends: [tseslint.configs.strictTypeChecked],
      languageOptions: { parserOptions },
      rules: {
        '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
        // Every function declares its return type, so `return voidCall()` cannot mislead.
        '@typescript-eslint/no-confusing-void-expression': 'off',
        '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
        '@typescript-eslint/switch-exhaustiveness-check': [
          'error',
          { considerDefaultExhaustiveForUnions: true },
        ],
      },
    },
    { files: ['renderer/**'], extends: [reactHooks.configs.flat.recommended] },
    boundary('shared', [noElectron, noNode, noMain, noRenderer]),
    boundary('renderer', inBrowser),
    rendererBoundaries,
    featureBoundaries,
    layerBoundaries,
  );

export default configWith({ projectService: true });
