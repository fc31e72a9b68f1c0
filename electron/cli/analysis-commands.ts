import type { Command } from 'commander';
import { type Finding, gapsOf, sightsOf, sourceOf } from '../../shared/accessibility/findings';
import { foldRun } from '../../shared/runs/fold';
import { count } from '../../shared/words';
import { audit } from '../runs/findings';
import type { Session } from './session';

export function addAnalysisCommands(group: Command, session: Session): void {
  const { runs } = session.core;
  group
    .command('findings')
    .description("List the accessibility faults on a run's screens")
    .argument('<id>')
    .action(async (id: string) => {
      const run = foldRun(await runs.read(id));
      const { findings, screens, skipped } = await audit(runs, id, sightsOf(run), run.system?.density);
      const gaps = gapsOf(run, skipped);
      const total = `${count(findings.length, 'finding')} on ${count(screens, 'screen')}.`;
      session.print({ findings, screens, gaps }, [...findings.map(findingText), total, ...gaps].join('\n'));
    });
}

function findingText(finding: Finding): string {
  const { title, advice, step } = finding;
  return `${title}${step === undefined ? '' : ` (step ${step})`}\n  ${advice}\n  ${sourceOf(finding)}\n`;
}
