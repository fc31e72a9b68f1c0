import { expect, it } from 'vitest';
import { atOnce } from '../../../../shared/sliced';
import { asPortalState, shapes } from '../../../../testing/large-trees';
import { PortalError } from '../portal/envelope';
import { nodesIn } from '../portal/tree-parser';
import { readPortalTree } from './parse-tree';

const reply = JSON.stringify({ status: 'success', result: asPortalState(Object.values(shapes)[0](1500)) });

it('reads a reply that is large enough for its thread as it reads any other', async () => {
  expect(reply.length).toBeGreaterThan(1024 * 1024);
  expect(await readPortalTree(reply)).toEqual(atOnce(nodesIn(reply)));
  await expect(readPortalTree(reply.slice(0, -1))).rejects.toThrow(PortalError);
});
