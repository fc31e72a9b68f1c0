import type { JSX } from 'react';
import { deviceLabel } from '#shared/devices';
import { formatApp } from '#shared/runs/evidence';
import type { Run } from '#shared/runs/fold';
import { timesOf } from '#shared/runs/step-facts';
import { formatUsage } from '#shared/runs/usage';
import { formatCheck } from '#shared/screen/checks';
import { openSuite } from '../../../stores/suites-store';
import { Facts } from '../../../ui/Facts';
import { TimeSplit } from './TimeSplit';

export function RunTab({ id, run }: { id: string; run: Run }): JSX.Element {
  const { start, system, apps, spend } = run;
  const { device } = start;
  return (
    <div className="sheet scrolls" tabIndex={0}>
      <Facts
        facts={{
          [start.kind === 'flow' ? 'Test' : 'Goal']: start.goal,
          File: start.file,
          Condition: start.condition,
          'Data row': start.row,
          'Suite run': start.suite && (
            <button className="link" onClick={() => openSuite(start.suite)}>
              {start.suite}
            </button>
          ),
          Checks: start.checks?.map(formatCheck).join('\n'),
          Started: new Date(start.at).toLocaleString(),
          Time: <TimeSplit times={timesOf(run)} />,
          Planner: start.planner?.name,
          Spent: spend && formatUsage(spend),
          Device: deviceLabel(device),
          System: [system?.os, system?.maker, system?.locale].filter(Boolean).join(' · '),
          Build: system?.build,
          Apps: apps.map(formatApp).join('\n'),
          Recording: start.recording ?? 'step',
          Id: <code>{id}</code>,
        }}
      />
    </div>
  );
}
