import { ESLint } from 'eslint';
import { expect, it } from 'vitest';
import tseslint from 'typescript-eslint';
import { root } from './requirements';

const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

it.each([
  ['electron/devices/android/x.ts', '../../session/gate', true],
  ['electron/devices/x.ts', '../practice/phone', true],
  ['electron/api/x.ts', '../practice/start', true],
  ['electron/cli/x.ts', 'electron', true],
  ['renderer/app/x.ts', '../../electron/storage/secrets', true],
  ['renderer/stores/x.ts', '../components/screen/Bitmap', true],
  ['renderer/features/live/x.ts', '../tests/FlowPane', true],
  ['renderer/features/live/x.ts', '../../stores/live-store', false],
  ['shared/x.ts', 'node:fs', true],
  ['electron/agent/x.ts', '../../testing/rig', true],
  ['electron/agent/x.ts', '../session/gate', false],
  ['electron/storage/x.ts', '../../shared/runs/events', false],
])('in %s, the linter refuses an import of %s: %s', async (filePath, source, refused) => {
  const [{ messages }] = await eslint.lintText(`import '${source}';\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(refused ? ['no-restricted-imports'] : []);
});
