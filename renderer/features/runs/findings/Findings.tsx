import { Accessibility } from 'lucide-react';
import { type JSX, useState } from 'react';
import { type AccessibilityFinding, gapsOf, ruleNames, sourceOf } from '#shared/accessibility/findings';
import type { Run } from '#shared/runs/fold';
import { count } from '#shared/text';
import { useListSelection } from '../../../ui/keys';
import { Empty, Failure, Loading, Spinner } from '../../../ui/messages';
import { useAudit } from './use-audit';
import './findings.css';

interface FindingsProps {
  id: string;
  run: Run;
  onShow: (finding: AccessibilityFinding) => void;
}

/** Starts again when a live run learns its density, because the screens so far were judged without it. */
export function Findings(props: FindingsProps): JSX.Element {
  return <FindingList key={`${props.id} ${props.run.system?.density}`} {...props} />;
}

function FindingList({ id, run, onShow }: FindingsProps): JSX.Element {
  const { audit, busy, problem } = useAudit(id, run);
  const { findings, screens, skipped } = audit;
  const [selected, setSelected] = useState<number>();
  const { listProps, itemProps } = useListSelection(findings.length, selected, (position) => {
    setSelected(position);
    onShow(findings[position] as AccessibilityFinding);
  });
  const gaps = gapsOf(run, skipped).map((gap) => <p key={gap}>{gap}</p>);

  if (problem) return <Failure problem={problem} />;
  if (busy && screens === 0) return <Loading>Checking the screens…</Loading>;
  if (findings.length === 0)
    return (
      <Empty icon={Accessibility} title={screens > 0 ? 'No accessibility findings' : 'No screens to check'}>
        {screens > 0 && <p>Checked {count(screens, 'screen')}.</p>}
        {(run.ending ?? run.lastFrame) && gaps}
      </Empty>
    );
  return (
    <div className="findings">
      <div className="findings-total muted">
        <p className="row" role="status">
          {count(findings.length, 'finding')} on {count(screens, 'screen')}
          {busy && <Spinner />}
        </p>
        {gaps}
      </div>
      <ul className="scrolls" role="listbox" aria-label="Accessibility findings" {...listProps}>
        {findings.map((finding, position) => (
          <li key={finding.key} role="option" {...itemProps(position)}>
            <p className="row">
              <span className={`badge ${finding.rule === 'no-label' ? 'bad' : 'warn'}`}>
                {ruleNames[finding.rule]}
              </span>
              <span className="spacer" />
              {finding.step !== undefined && <span className="muted">Step {finding.step}</span>}
            </p>
            <strong>{finding.title}</strong>
            <p>{finding.advice}</p>
            <code className="muted">{sourceOf(finding)}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
