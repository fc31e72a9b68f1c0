import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { commandOf } from '#shared/flows/commands';
import { choiceLines } from '#shared/flows/element-steps';
import { compact, inlineYaml, stepsText } from '#shared/flows/yaml-writer';
import { isControl } from '#shared/screen/model';
import { elementOf, matchesOf } from '#shared/selectors/match';
import { selectorFor, selectorsFor } from '#shared/selectors/selector-generator';
import { corpus, lacks } from '../../../testing/requirements';
import { parseDump, screenOfDump } from '../../devices/android/hierarchy/dump-parser';
import { FlowReader } from '../parse/reader';

it.skipIf(lacks('dumps from real devices', '../shared'))(
  'every selector that the inspector copies is accepted by a flow, and leads to its element',
  async () => {
    const folder = path.join(corpus, 'screens');
    const counts = { controls: 0, byPoint: 0 };
    for (const name of readdirSync(folder).filter((each) => each.endsWith('.xml'))) {
      const screen = screenOfDump(parseDump(readFileSync(path.join(folder, name))));
      const named = screen.elements.flatMap((element) => {
        const selectors = selectorsFor(element, screen);
        if (isControl(element)) counts.controls++;
        if (isControl(element) && selectors.length === 0) counts.byPoint++;
        return selectors.map((selector) => ({ element, line: `- tapOn: ${inlineYaml(compact(selector))}` }));
      });
      if (named.length === 0) continue;
      const choices = screen.elements.flatMap((element) =>
        ['tap', 'assertVisible', 'assertText', 'waitFor'].flatMap((kind) =>
          choiceLines({ kind, text: '1+1: "${a}"' }, selectorFor(element, screen), element, screen),
        ),
      );
      const checker = new FlowReader(new Map([['a.yaml', stepsText(choices)]]));
      expect([(await checker.read('a.yaml')).steps.length, checker.faults], name).toEqual([
        choices.length,
        [],
      ]);
      const reader = new FlowReader(new Map([['a.yaml', named.map(({ line }) => line).join('\n')]]));
      const { steps } = await reader.read('a.yaml');
      expect(reader.faults, name).toEqual([]);
      named.forEach(({ element, line }, position) => {
        const [node] = matchesOf(commandOf('tapOn').args.parse(steps[position].args), screen);
        expect(node && elementOf(node, screen)?.index, `${name}: ${line}`).toBe(element.index);
      });
    }
    expect(counts.byPoint / counts.controls).toBeLessThan(0.02);
  },
);
