import path from 'node:path';
import { expect, it } from 'vitest';
import { corpus, lacks } from '../../../testing/requirements';
import { outlineOf } from '#shared/flows/outline';
import { deleteStep, insertSteps, moveStep, setDisabled } from '#shared/flows/step-edits';
import { wordsOfStep } from '#shared/flows/step-words';
import { flowFilesIn } from '../parse/discovery';
import { readFlowText } from '../parse/flow-file';
import { FlowReader } from '../parse/reader';

it.skipIf(lacks('real Maestro flows', '../shared'))(
  'the list of steps edits real flows as the runner reads them',
  async () => {
    let edited = 0;
    for (const file of await flowFilesIn(path.join(corpus, 'flows/maestro'))) {
      const text = await readFlowText(file);
      const read = async (changed) => {
        const reader = new FlowReader(new Map([[file, changed]]));
        const steps = (await reader.read(file))?.steps.map(({ summary }) => summary);
        return reader.errors.length > 0 ? undefined : steps;
      };
      const before = await read(text);
      if (!before) continue;
      const outline = outlineOf(text);
      const steps = outline.steps.filter(({ depth, isDisabled }) => depth === 0 && !isDisabled);
      expect(steps, file).toHaveLength(before.length);
      for (const step of outline.steps)
        expect(wordsOfStep(step, '').words, file).not.toMatch(/undefined|\[object|^$/);
      if (steps.length < 2) continue;
      const [first, last] = [steps[0], steps.at(-1)];
      expect(await read(moveStep(text, first, last).text), file).toEqual([...before.slice(1), before[0]]);
      expect(await read(deleteStep(text, first).text), file).toEqual(before.slice(1));
      expect(await read(insertSteps(text, outline, Infinity, '- back\n').text), file).toEqual([
        ...before,
        'back',
      ]);
      for (const [position, step] of steps.entries()) {
        const off = setDisabled(text, step, true).text;
        if (position === 0) expect(await read(off), file).toEqual(before.slice(1));
        const again = outlineOf(off).steps.find(({ line }) => line === step.line);
        const plain = (whole) => whole.replace(/ +$/gm, '').trimEnd();
        expect(plain(setDisabled(off, again, false).text), `${file}:${step.line}`).toBe(plain(text));
      }
      edited++;
    }
    expect(edited).toBeGreaterThan(10);
  },
);
