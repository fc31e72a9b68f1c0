import { expect, it } from 'vitest';
import { asDump, asPortalState, shapes } from '../../../../testing/large-trees';
import { PortalError } from '../portal/envelope';
import { nodesIn } from '../portal/tree-parser';
import { parseDump } from './dump-parser';
import { readDump, readPortalTree } from './parse-tree';

const reply = JSON.stringify({ status: 'success', result: asPortalState(Object.values(shapes)[0](1500)) });

it('reads a reply that is large enough for its thread as it reads any other', async () => {
  expect(reply.length).toBeGreaterThan(1024 * 1024);
  expect(await readPortalTree(reply)).toEqual(nodesIn(reply));
  await expect(readPortalTree(reply.slice(0, -1))).rejects.toThrow(PortalError);
});

it('reads a large dump on its thread, with the same nodes and the same errors', async () => {
  const dump = Buffer.from(asDump(Object.values(shapes)[0](1500)));
  expect(await readDump(dump)).toEqual(parseDump(dump));
  await expect(readDump(dump.subarray(0, -20))).rejects.toMatchObject({ code: 'INVALID_DUMP' });
});
