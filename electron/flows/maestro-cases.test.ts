import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { holds } from '#shared/geometry';
import { startCasePhone } from '../../testing/flow-case';
import { corpus, lacks } from '../../testing/requirements';
import { rig } from '../../testing/rig';

const cases = path.join(corpus, 'flow-cases');
const isMissing = lacks("the cases of Maestro's verdicts", '../shared');
const names = isMissing ? [] : readdirSync(cases).filter((name) => !name.includes('.'));
/** Their result depends on what reads the screen. */
const BY_SOURCE = ['popup-tap', 'sliver-on-screen', 'toast-denied'];

describe.skipIf(isMissing)("gives Maestro's verdict", () => {
  it.each([...names.map((name) => [name, 'on']), ...BY_SOURCE.map((name) => [name, 'off'])])(
    'on %s, with the helper %s',
    async (name, helper) => {
      const folder = path.join(cases, name);
      const { args = [], phone, right } = JSON.parse(readFileSync(path.join(folder, 'case.json'), 'utf8'));
      const device = await startCasePhone(folder, phone);
      const { cli } = await rig({ device, env: { TAPWARDEN_ANDROID_HELPER: helper } });
      const target = path.join(folder, existsSync(path.join(folder, 'suite')) ? 'suite' : 'flow.yaml');
      const more = args.map((arg) => arg.replace('{case}', folder));
      const { code, stdout, stderr } = await cli('test', target, '--json', '--timeout', '1500', ...more);

      const { outcome, results = [] } = code === 2 ? { outcome: 'refused' } : JSON.parse(stdout);
      const { taps, typed, field } = device.seen;
      const found = { outcome, typed, field, ran: results.map((result) => result.name) };
      const { outcome: outcomes = outcome, said = '', sent = [], unsent = [], taps: boxes, ...rest } = right;
      expect([outcomes].flat(), stdout + stderr).toContain(outcome);
      expect(found).toMatchObject(rest);
      expect(stdout + stderr).toMatch(new RegExp(said));
      if (boxes) expect(taps.map((tap, at) => holds(boxes[at], tap))).toEqual(boxes.map(() => true));
      const wasSent = (pattern) => device.commands.some((command) => new RegExp(pattern).test(command));
      expect([sent.filter(wasSent), unsent.filter(wasSent)]).toEqual([sent, []]);
    },
  );
});
