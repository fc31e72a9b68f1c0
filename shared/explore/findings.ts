import { count } from '../text';
import type { Comparisons } from './changes';
import { formatCrashCount, UNFINISHED, type Exploration, type MappedScreen } from './exploration';

export interface ScreenFinding {
  kind: 'blank' | 'dead end';
  screen: number;
  text: string;
}

/** Blank screens, once for each action that leads to one, and dead ends. */
export function screenFindings({ screens, transitions }: Exploration): ScreenFinding[] {
  return screens.flatMap(({ id, title, isBlank, isDeadEnd }): ScreenFinding[] => {
    if (!isBlank)
      return isDeadEnd
        ? [{ kind: 'dead end', screen: id, text: `Dead end: nothing leads away from ${title}` }]
        : [];
    const causes = transitions
      .filter(({ to }) => to === id)
      .map(({ from, words }) => `after ${words} on ${screens[from]?.title ?? ''}`);
    return (causes.length > 0 ? causes : ['at the start']).map((cause) => ({
      kind: 'blank',
      screen: id,
      text: `Blank screen ${cause}`,
    }));
  });
}

export interface ScreenMark {
  tone: 'bad' | 'warn' | 'good' | 'neutral';
  text: string;
}

/** What the map says of a screen, the most important first. */
export function marksOf(
  { id, isBlank, isDeadEnd, accessibility, untried, skipped }: MappedScreen,
  { crashes }: Exploration,
  { changes, coverage }: Comparisons,
): ScreenMark[] {
  const own = crashes.filter(({ screen }) => screen === id).length;
  const marks: [boolean | undefined, ScreenMark['tone'], string][] = [
    [own > 0, 'bad', formatCrashCount(own)],
    [isBlank, 'bad', 'Blank'],
    [isDeadEnd && !isBlank, 'warn', 'Dead end'],
    [changes?.newScreens.includes(id), 'good', 'New'],
    [changes?.changedScreens.includes(id), 'good', 'Changed'],
    [coverage && coverage.tests > 0 && coverage.unvisited.includes(id), 'warn', 'No test'],
    [accessibility.length > 0, 'warn', `${accessibility.length} accessibility`],
    [untried.length > 0, 'neutral', `${untried.length} untried`],
    [skipped.length > 0, 'neutral', `${skipped.length} skipped`],
  ];
  return marks.flatMap(([applies, tone, text]) => (applies ? [{ tone, text }] : []));
}

export const formatTotals = ({ crashes, screens, steps }: Exploration): string =>
  `${formatCrashCount(crashes.length)} on ${count(screens.length, 'screen')}, in ${count(steps, 'step')}`;

/** Why the findings may be incomplete. */
export function warningsOf({ ending, notes }: Exploration, isRunning: boolean): string[] {
  if (!ending) return [...(isRunning ? [] : [UNFINISHED]), ...notes];
  return [...(ending.outcome === 'error' ? [ending.reason] : []), ...notes];
}

/** The lists that describe a screen, by their headings. Empty ones are left out. */
export function detailsOf(
  { id, skipped, accessibility, untried }: MappedScreen,
  { screens, transitions }: Exploration,
): [string, string[]][] {
  return Object.entries({
    'Leads to': transitions.flatMap(({ from, to, words }) =>
      from === id ? `${screens[to]?.title ?? ''}: ${words}` : [],
    ),
    Skipped: skipped.map(({ words, reason }) => `${words}: ${reason}`),
    Accessibility: accessibility.map(({ title, advice }) => `${title}. ${advice}`),
    'Not tried': untried.length > 0 ? [untried.join(', ')] : [],
  }).filter(([, items]) => items.length > 0);
}
