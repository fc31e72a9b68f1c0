import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { lacks, root } from '../../../testing/requirements';
import { tempFolder } from '../../../testing/rig';
import { writeFiles } from '../../../testing/write-files';
import { planSuite } from './discovery';
import { FlowReader } from './reader';

async function read(text, others = {}) {
  const reader = new FlowReader();
  const flow = await reader.read(writeFiles(tempFolder(), { 'a.yaml': text, ...others }));
  const steps = flow?.steps.map(({ command, action, args, words, line }) => ({
    name: command ?? action,
    args,
    words,
    line,
  }));
  return {
    flow,
    steps,
    faults: reader.faults.map(({ file, line, message }) => `${path.basename(file)}:${line}: ${message}`),
  };
}
const CLEAN =
  'appId: a.b\n---\n- inputText: 007\n- tapOn: No\n- assertVisible:\n    text: 1.50\n- tapOn: Don’t say “hi” now\n';

describe('files as people save them', () => {
  it('keeps numbers and words as they were typed', async () => {
    expect((await read(CLEAN)).steps.map(({ args }) => args.text)).toEqual([
      '007',
      'No',
      '1.50',
      'Don’t say “hi” now',
    ]);
  });

  it.each([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['spaces at the ends of lines', CLEAN.replaceAll('\n', '  \n')],
    ['a closing ---', `${CLEAN}---\n`],
  ])('reads one with %s as the clean one', async (_, text) => {
    const [clean, saved] = [await read(CLEAN), await read(text)];
    expect([saved.steps, saved.faults]).toEqual([clean.steps, []]);
  });

  it.each([
    ['- tapOn: “Save”', /a.yaml:3: Curly quotes/],
    ['- tapon: Save', /a.yaml:3: There is no command "tapon". Did you mean tapOn\?/],
    ['- tapOn:Save', /a.yaml:3: A space is missing/],
    [
      '- back\n- tapOn:\n    text: A\n    indx: 1',
      /a.yaml:6: tapOn has no option "indx". Did you mean index\?/,
    ],
    ['- tapOn:\n  id: save', /a.yaml:4: "id" has the same indentation as tapOn/],
    ['- tapOn:\n\tid: save', /a.yaml:4: This is not valid YAML/],
    ['- back\n```\nmore: text', /a.yaml:4: .*Remove the lines with ```/],
    ['- tapOn:\n    text:\u00a0A\n    id: b', /a.yaml:4: .*no-break space/],
    ['- tapOn:', /a.yaml:3: tapOn needs a text/],
    ['- tapOn: {text: a, text: b}', /a.yaml:3: "text" is given twice/],
    ['- assertWithAI: " "', /a.yaml:3: assertWithAI: assertion must not be empty/],
    ['- extractTextWithAI: {query: Total, outputVariable: a.b}', /a.yaml:3: .*outputVariable must be a name/],
    ['- evalScript: ${faker.zelda().game()}', /a.yaml:3: .*faker has no "zelda.game"/],
    ['- evalScript: ${1 +}', /a.yaml:3: .*not valid JavaScript/],
    ['- repeat:\n    times: often\n    commands: [back]', /a.yaml:4: repeat: times must be a number/],
    ['- repeat:\n    commands: [back]', /a.yaml:3: repeat needs times or while/],
    ['- runFlow:\n    when:\n      visble: A\n    commands: [back]', /a.yaml:5: when has no option "visble"/],
    ['- pressKey: Any', /a.yaml:3: pressKey: key must be one of/],
    ['- rotate: sideways', /a.yaml:3: Bad arguments for rotate/],
    ['- runFlow: gone.yaml', /a.yaml:3: The sub-flow gone.yaml is missing/],
    ['- runFlow: a.yaml', /a.yaml:3: a.yaml includes itself/],
    ['', /a.yaml:1: There are no commands here/],
  ])('says what is wrong with %j', async (commands, fault) => {
    expect((await read(`appId: a.b\n---\n${commands}\n`)).faults).toEqual([expect.stringMatching(fault)]);
  });

  it('names every fault at once, those of sub-flows and scripts too', async () => {
    const others = { 'b.yaml': '- back\n- runFlow: a.yaml', 's.js': '\nlet = = 1' };
    const { faults } = await read(
      'onFlowStrat: []\n---\n- nope\n- runFlow: b.yaml\n- runScript: s.js\n- launchApp',
      others,
    );
    expect(faults.map((fault) => fault.split(' ')[0])).toEqual([
      'a.yaml:1:',
      'a.yaml:3:',
      'b.yaml:2:',
      's.js:2:',
      'a.yaml:6:',
    ]);
    expect(faults[0]).toContain('Did you mean onFlowStart?');
  });

  const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join(
    '\n',
  );
  it.each([
    ['an alias bomb', `a0: &a0 x\n${bomb}\n---\n- back`, /expands to more than/],
    ['an alias inside itself', '- &a {repeat: {times: 2, commands: [*a]}}', /expands to more than/],
    ['deep nesting', '['.repeat(20_000) + ']'.repeat(20_000), /nests deeper than 60/],
    ['a large file', '- back\n'.repeat(80_000), /larger than 524288 bytes/],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /not UTF-8/],
  ])('refuses %s', async (_, text, fault) => {
    expect((await read(text)).faults).toEqual([expect.stringMatching(fault)]);
  });

  it('follows anchors and merges', async () => {
    const { steps } = await read('- tapOn: &save {id: save}\n- assertVisible: {<<: *save, enabled: true}');
    expect(steps[1].args).toEqual({ id: 'save', enabled: 'true' });
  });
});

it("finds a folder's flows as Maestro does", async () => {
  const folder = tempFolder();
  const tagged = (tag) => `tags: [${tag}]\n---\n- back`;
  const names = async (tags = {}) =>
    (await planSuite([folder], tags)).jobs.map(({ flows }) => flows.map(({ name }) => name).join('>'));
  writeFiles(folder, {
    'a.yaml': tagged('x'),
    'b.yml': tagged('y'),
    'sub/c.yaml': tagged('x'),
    'package.json': '{}',
  });
  expect(await names()).toEqual(['a', 'b']);
  expect((await planSuite([folder])).skipped).toMatchObject([{ name: 'c' }]);
  expect([await names({ includeTags: ['y'] }), await names({ excludeTags: ['y'] })]).toEqual([['b'], ['a']]);
  writeFiles(folder, { 'config.yaml': 'flows: ["**"]\nexecutionOrder:\n  flowsOrder: [c, a]' });
  expect(await names()).toEqual(['c>a', 'b']);
});

it.skipIf(lacks('the corpus of flows', '../shared'))(
  'reads every real flow, and names what was not published',
  async () => {
    const corpus = path.join(root, '../shared/corpus/flows');
    const files = readdirSync(corpus, { recursive: true }).filter((name) => /\.(yaml|json)$/.test(name));
    const reader = new FlowReader();
    for (const name of files) expect(await reader.read(path.join(corpus, name)), name).toBeDefined();
    expect(files.length).toBeGreaterThanOrEqual(30);
    expect(
      reader.errors.filter(({ message }) => !/^The (sub-flow|script) \S+ is missing/.test(message)),
    ).toEqual([]);
  },
);
