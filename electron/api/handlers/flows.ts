import path from 'node:path';
import type { Result } from '#shared/contract';
import { flowFilesIn } from '../../flows/parse/discovery';
import { createFlowFile, readFlowText, writeFlowText } from '../../flows/parse/flow-file';
import { FlowReader } from '../../flows/parse/reader';
import { acceptRepair, flowOfRun } from '../../services/saved-flows';
import type { ApiContext, AreaHandlers } from '../context';

export const flowHandlers = ({ services, suites, dialogs }: ApiContext): AreaHandlers<'flows'> => ({
  'flows.chooseFolder': async () => (await dialogs?.chooseFolder()) ?? null,
  'flows.list': async ({ folder: given }) => {
    const folder = path.resolve(given ?? path.join(services.home, 'flows'));
    const flows: Result<'flows.list'>['flows'] = [];
    for (const file of await flowFilesIn(folder)) {
      const reader = new FlowReader();
      const name = (await reader.read(file))?.name ?? path.parse(file).name;
      flows.push({ file, shown: path.relative(folder, file), name, faults: reader.errors.length });
    }
    return { folder, flows };
  },
  'flows.read': ({ file }) => readFlowText(path.resolve(file)),
  'flows.check': async ({ file, text }) => {
    const reader = new FlowReader(new Map([[file, text]]));
    await reader.read(file);
    return reader.faults;
  },
  'flows.save': ({ file, text, over }) => writeFlowText(path.resolve(file), text, over),
  'flows.create': ({ folder, name, text }) => createFlowFile(folder, name, text),
  'flows.run': (request) => suites.start(request),
  'flows.stop': () => suites.stop(),
  'flows.suite': () => suites.state,
  'flows.repair': ({ run }) => acceptRepair(services, run),
  'flows.fromRun': ({ run, ...options }) => flowOfRun(services, run, options),
});
