import { describe, expect, it } from 'vitest';
import { rig } from '../../testing/rig';
import { failWith, indexOf } from '../../testing/scripted-model';

const done = { action: 'done', reason: 'Finished', think: 'My private reasoning' };
const tap = (text) => ({ action: 'tap', text });
const reviewsIn = ({ events }) => events.filter(({ about }) => about === 'review');
const checksIn = ({ events }) => events.filter(({ type }) => type === 'checked').map(({ held }) => held);
const notReached = { reached: false, reason: 'Settings is not open.' };

describe('a failed check', () => {
  it('sends the model back, and the run says so', async () => {
    const { run, model } = await rig({ replies: [done, tap('Settings'), done] });
    const ended = await run('Open the settings', { expect: ['Battery'] });
    expect([ended.outcome, ended.reason, checksIn(ended), model.reviews]).toEqual([
      'passed',
      'The check passed. The agent was sent back to work 1 time.',
      [true],
      [],
    ]);
    expect(reviewsIn(ended)[0].text).toMatch(/A check failed.*Battery.*retry 1 of 2/);
    expect(model.requests[1].prompt).toMatch(/WARNING: Your "done" was not accepted.*Battery/);
  });

  it('about an unwanted text is not passed by leaving its page', async () => {
    const { run, device } = await rig({ replies: [tap('Settings'), done, tap('Display'), done] });
    const ended = await run('Go', { checks: [{ text: 'Battery', is: 'not visible' }] });
    expect([ended.outcome, ended.reason, device.page().app]).toEqual([
      'unverified',
      expect.stringMatching(/"Battery" was on the screen.*sent back/),
      'com.android.settings',
    ]);
  });

  it.each([{ action: 'wait', duration_ms: 1 }, { action: 'read_screen' }])(
    'stays failed after only $action',
    async (action) => {
      const opensByItself = async () => {
        await device.shell('am start -n com.android.settings/.Settings');
        return action;
      };
      const { run, device } = await rig({ replies: [done, opensByItself, done] });
      const ended = await run('Go', { expect: ['Battery'] });
      expect([ended.outcome, checksIn(ended), device.page().app]).toEqual([
        'failed',
        [false],
        'com.android.settings',
      ]);
    },
  );
});

describe('a result with no checks', () => {
  it('is reviewed with a fresh context, and stays unverified with proposed checks', async () => {
    const { run, model } = await rig({ replies: [done, tap('Settings'), done] });
    model.verdicts.push(notReached, (prompt) => ({
      reached: true,
      reason: 'Settings is open.',
      evidence: [indexOf(prompt, 'Battery'), 999],
    }));
    const ended = await run('Open the settings');
    expect([ended.outcome, checksIn(ended)]).toEqual(['unverified', []]);
    expect(model.requests[1].prompt).toContain('Settings is not open.');
    expect(model.reviews[1].prompt).toMatch(/Goal: Open the settings[^]*Tap "Settings"[^]*Battery/);
    expect(model.reviews[1].prompt).not.toMatch(/My private reasoning|Settings is not open/);
    expect(reviewsIn(ended)[1].proposed).toMatchObject([{ check: { text: 'Battery', is: 'visible' } }]);
  });

  it('tells a small model when the last change was only typed', async () => {
    const type = (prompt) => ({ action: 'type', index: indexOf(prompt, '"Name"'), text: 'Tile Shop' });
    const { run, model } = await rig({
      replies: [
        tap('Contacts'),
        tap('Create contact'),
        type,
        { action: 'read_screen' },
        done,
        tap('Save'),
        done,
      ],
      env: { TAPWARDEN_PROMPT: 'short' },
    });
    model.verdicts.push(notReached, { reached: true, reason: 'It is saved.' });
    await run('Add the contact Tile Shop');
    expect(model.reviews.map(({ prompt }) => prompt.includes('No button was tapped'))).toEqual([true, false]);
  });

  it('is sent back twice at most, and then names the doubt', async () => {
    const { run, model } = await rig({ replies: [done] });
    model.verdicts.push(notReached);
    expect(await run('Go')).toMatchObject({
      outcome: 'unverified',
      steps: 3,
      reason: expect.stringMatching(/sent back to work 2 times.*not reached: Settings is not open/),
    });
  });

  it('has the answer to a question in the JSON of the command', async () => {
    const { cli } = await rig({ replies: [{ action: 'done', reason: '3' }] });
    expect((await cli('run', 'How many alarms are there?', '--json')).json()).toMatchObject({
      outcome: 'unverified',
      answer: '3',
    });
  });

  it('stays unverified if the review fails', async () => {
    const { run, model } = await rig({ replies: [done] });
    model.verdicts.push(failWith(401, 'No'));
    const ended = await run('Go');
    expect([ended.outcome, reviewsIn(ended)[0].text]).toEqual([
      'unverified',
      expect.stringContaining('could not be reviewed'),
    ]);
  });
});
