import { createInterface } from 'node:readline/promises';
import { parseDeviceAction } from '#shared/actions/parse';
import { type ManualStep, verdictSchema } from '#shared/cases/manual-step';
import { explain, newError, stopped, TapwardenError } from '#shared/errors';
import type { TesterAnswer } from '#shared/runs/events';
import type { ApprovalRequest, Approver, Decision } from '../session/run-control';
import type { CliContext } from './context';
import { terminalInput } from './terminal-input';

export async function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: terminalInput() ?? process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D close the prompt, and leave its question unanswered.
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)));
  const answer = await Promise.race([terminal.question(`   ${question} `).catch(() => undefined), closed]);
  terminal.close();
  if (answer === undefined) throw stopped('Stopped by you.');
  return answer.trim();
}

async function decide({ risk, rule, checkEdit }: ApprovalRequest, session: CliContext): Promise<Decision> {
  if (risk) session.note(`   ${risk}. Rule: ${rule ?? ''}.`);
  for (;;) {
    const answer = await answerTo('Approve? [y]es, [a]lways in this run, [e]dit, [n]o, [s]top:');
    if (/^(y(es)?|a(lways)?)$/i.test(answer)) return { approved: true, forRestOfRun: /^a/i.test(answer) };
    if (/^s(top)?$/i.test(answer)) throw stopped('Stopped by you.');
    if (/^no?$/i.test(answer)) return { approved: false, reason: await answerTo('Reason, for the planner:') };
    if (!/^e(dit)?$/i.test(answer)) continue;
    const json = await answerTo('The action instead, such as {"action": "tap", "text": "Save"}:');
    try {
      const edit = parseDeviceAction({ ...(JSON.parse(json) as object) });
      await checkEdit(edit);
      return { approved: true, edit };
    } catch (error) {
      session.note(
        `   ${error instanceof SyntaxError ? 'That is not JSON.' : explain(TapwardenError.from(error))}`,
      );
    }
  }
}

async function judge(
  { action, data, expected, preconditions }: ManualStep,
  session: CliContext,
): Promise<TesterAnswer> {
  const facts = { Preconditions: preconditions, 'Do this': action, 'Test data': data, Expected: expected };
  for (const [name, text] of Object.entries(facts))
    if (text) session.note(`   ${name}: ${session.services.secrets.mask(text)}`);
  for (;;) {
    const typed = (await answerTo('Result? [p]assed, [f]ailed, [b]locked, [s]top:')).toLowerCase();
    if (/^s(top)?$/.test(typed)) throw stopped('Stopped by you.');
    const answer = verdictSchema.options.find((each) => typed !== '' && each.startsWith(typed));
    if (answer)
      return {
        answer,
        comment: answer === 'passed' ? undefined : (await answerTo('Comment:')).slice(0, 2000),
      };
  }
}

function nobody({ words, risk, rule }: ApprovalRequest): Promise<Decision> {
  const message = `${words} needs approval${risk ? `. ${risk} (rule "${rule ?? ''}"),` : ','} and there is nobody to ask.`;
  return Promise.reject(
    newError.STOPPED(message, 'Run it in a terminal or the window, or pass --ask never.'),
  );
}

/** Whoever is at the terminal, if there is one. Runs side by side cannot share a prompt. */
export const terminalApprover = (session: CliContext, { mayAsk = true } = {}): Approver =>
  mayAsk && terminalInput()
    ? {
        decide: (question) => decide(question, session),
        judge: (step) => judge(step, session),
        help: () => answerTo('Answer, or do it on the phone and press Enter:'),
      }
    : { decide: nobody };
