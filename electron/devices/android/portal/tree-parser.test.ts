import { expect, it } from 'vitest';
import { parseAction } from '#shared/actions/parse';
import { screenText } from '#shared/screen/text';
import { execute } from '../../../actions/executors';
import { resolveTarget } from '../../../actions/target';
import { screenOfDump } from '../hierarchy/dump-parser';
import { nodesIn } from './tree-parser';

const node = (kind, [left, top, right, bottom], rest = {}) => ({
  className: `android.widget.${kind}`,
  packageName: 'a.b',
  boundsInScreen: { left, top, right, bottom },
  ...rest,
});
const cell = (text, rowIndex, columnIndex) =>
  node('FrameLayout', [0, 0, 1, 1], {
    collectionItemInfo: { rowIndex, columnIndex },
    children: [
      node(
        'TextView',
        [columnIndex * 300, 500 + rowIndex * 80, columnIndex * 300 + 300, 580 + rowIndex * 80],
        { text },
      ),
    ],
  });
const slider = (current) =>
  node('SeekBar', [0, 0, 1040, 40], {
    contentDescription: 'Volume',
    rangeInfo: { type: 0, min: 0, max: 200, current },
  });

function screenOf(...children) {
  const result = { a11y_tree: node('FrameLayout', [0, 0, 1080, 2400], { children }) };
  const nodes = nodesIn(JSON.stringify({ status: 'success', result }));
  return screenOfDump({ nodes, rotation: 0, width: 1080, height: 2400 });
}
const linesOf = (...children) =>
  screenText(screenOf(...children))
    .split('\n')
    .slice(1);

it('reports ranges, expanded rows and the rows of a table, but not of a list', () => {
  const row = (text, top, id) =>
    node('Button', [0, top, 500, top + 80], { text, isClickable: true, actionList: [{ id: 16 }, { id }] });
  const collection = (columnCount, children) =>
    node('FrameLayout', [0, 500, 1080, 900], { collectionInfo: { rowCount: 4, columnCount }, children });
  expect(
    linesOf(
      slider(30),
      row('Shipping', 100, 0x40000),
      row('Returns', 200, 0x80000),
      collection(2, [cell('Tea', 0, 0), cell('3', 0, 1), cell('4', 1, 1)]),
      collection(1, [cell('Milk', 3, 0)]),
    ),
  ).toEqual([
    '[1] slider "Volume" = "30" min 0 max 200',
    '[2] button "Shipping" collapsed',
    '[3] button "Returns" expanded',
    '| [4] "Tea" | [5] "3" |',
    '| | [6] "4" |',
    '[7] "Milk"',
  ]);
});

it('ignores a range or a place in a table that makes no sense', () => {
  const odd = { ...slider(null), collectionItemInfo: { rowIndex: -1, columnIndex: 2 ** 31 } };
  expect(linesOf(odd)).toEqual(['[1] slider "Volume"']);
});

it.each([
  ['is corrected by further taps', (x) => Math.round((x - 100) / 4.2), 'The slider is now at 50.'],
  ['fails if it does not move', () => 30, 'The slider is at 30, and not at 50.'],
])('a slider %s', async (_, valueAt, message) => {
  const [screen, action] = [screenOf(slider(30)), parseAction({ action: 'set_slider', index: 1, value: 50 })];
  const scene = { screen, target: resolveTarget(action, screen) };
  let value = 30;
  const device = { input: { tap: async ({ x }) => void (value = valueAt(x)) } };
  const context = {
    ...scene,
    device,
    uncover: async () => scene,
    settle: async () => screenOf(slider(value)),
  };
  const { confirm } = await execute(action, context);
  expect(
    await Promise.resolve()
      .then(confirm)
      .catch((error) => error.message),
  ).toBe(message);
});
