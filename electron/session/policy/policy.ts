import { type ActionName, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { builtInRules } from '#shared/policy/built-in-rules';
import { type Rule, type RuleEffect, formatRule } from '#shared/policy/rules';
import { isSystemDialog } from '#shared/screen/system-apps';
import type { Screen } from '#shared/screen/model';
import { secretsNamedIn } from '#shared/secret-references';
import type { Settings } from '#shared/settings';
import { containsPhrase, escapeRegExp } from '#shared/text';
import type { Target } from '../../actions/target';
import { appActedOn, type RiskMatch, risksOf, mayPressControl } from './risks';

export interface PolicyDecision {
  effect: RuleEffect;
  /** The name of the rule that asks or denies, and what it found. */
  rule?: string;
  risk?: string;
}

/** What one run's planner may reach without asking. */
interface RunScope {
  /** Empty for any app. */
  apps: Set<string>;
  secrets: Set<string>;
}

/** Actions with the same effect, so that a rule on one cannot be bypassed with another. */
const standIns: Partial<Record<ActionName, ActionName[]>> = {
  launch: ['switch_app'],
  stop_app: ['kill_app'],
  push: ['add_media', 'upload'],
  pull: ['download'],
  drag: ['drag_and_drop'],
  type: ['paste', 'edit_text'],
  clipboard_set: ['copy_visible_text'],
  screenshot: ['record_screen', 'frames'],
};
const LEAVING: ActionName[] = [
  'home',
  'recents',
  'notifications',
  'open_url',
  'open_settings',
  'compose_email',
];
const strictness = { allow: 0, ask: 1, deny: 2 };

const isApp = (pattern: string, app: string): boolean =>
  new RegExp(`^${pattern.split('*').map(escapeRegExp).join('.*')}$`, 'i').test(app);

/** A rule may give an app's everyday name. To allow, that must be the last part of the package. */
function namesApp({ app: given = '', effect }: Rule, app: string): boolean {
  const parts = app.toLowerCase().split('.');
  return (
    isApp(given, app) ||
    (effect === 'allow' ? parts.slice(-1) : parts).includes(given.toLowerCase().replace(/\s/g, ''))
  );
}

function covers({ action: named, effect, label }: Rule, action: DeviceAction): boolean {
  if (named === undefined || named === action.action) return true;
  if (effect === 'allow') return false;
  return named === 'tap' && label !== undefined
    ? mayPressControl(action)
    : (standIns[named]?.includes(action.action) ?? false);
}

function leaving(allowed: Set<string>, { action }: DeviceAction, app: string | undefined): RiskMatch[] {
  if (allowed.size === 0) return [];
  if (LEAVING.includes(action))
    return [{ risks: [{ rule: 'leaving', why: 'May leave the apps allowed for this run' }] }];
  // The system's dialogs appear over any app, and have rules of their own.
  if (!app || isSystemDialog(app) || [...allowed].some((pattern) => isApp(pattern, app))) return [];
  return [{ app, risks: [{ rule: 'leaving', why: `Acts on ${app}, which is not allowed for this run` }] }];
}

/** Nothing on a screen or in a model's reply can change the rules. */
export class Policy {
  constructor(
    private settings: Pick<Settings, 'rules' | 'builtInRules'>,
    readonly scope?: RunScope,
    private readonly readSettings?: () => Promise<Settings>,
  ) {}

  /** A rule that is saved during a run applies from the next action, and to one that waits for approval. */
  async reload(): Promise<void> {
    this.settings = (await this.readSettings?.()) ?? this.settings;
  }

  /** The strictest decision on anything that the action affects. */
  judge(action: DeviceAction, target: Target, screen: Screen, by: 'planner' | 'person'): PolicyDecision {
    const riskMatches = [
      ...risksOf(action, target, screen),
      ...(by === 'planner' ? this.outOfScope(action, target, screen) : []),
    ];
    return riskMatches
      .map((riskMatch) => this.verdictOn(action, riskMatch))
      .reduce((worst, verdict) => (strictness[verdict.effect] > strictness[worst.effect] ? verdict : worst));
  }

  get deniesAnything(): boolean {
    const { rules, builtInRules: effects } = this.settings;
    return rules.some(({ effect }) => effect === 'deny') || Object.values(effects).includes('deny');
  }

  /** Whether the action is denied whatever its target, and so is not worth offering. */
  forbids(name: ActionName): boolean {
    const { risk } = definitionOf(name);
    const outright = this.settings.rules.filter(
      ({ effect, app, label }) => effect === 'deny' && (app ?? label) === undefined,
    );
    return (
      outright.some(({ action }) => action && (action === name || standIns[action]?.includes(name))) ||
      (typeof risk === 'object' && this.settings.builtInRules[risk.rule] === 'deny')
    );
  }

  /** The order is deny, the user's ask, then the user's allow, which overrides a built-in ask. */
  private verdictOn(action: DeviceAction, { app, label, risks }: RiskMatch): PolicyDecision {
    const matching = this.settings.rules.filter(
      (rule) =>
        covers(rule, action) &&
        (rule.app === undefined || (app !== undefined && namesApp(rule, app))) &&
        (rule.label === undefined || containsPhrase(label ?? '', rule.label)),
    );
    const own = (effect: RuleEffect): PolicyDecision | undefined => {
      const rule = matching.find((candidate) => candidate.effect === effect);
      return (
        rule &&
        (effect === 'allow'
          ? { effect }
          : { effect, rule: formatRule(rule), risk: 'Matches one of your rules' })
      );
    };
    const builtIn = (effect: RuleEffect): PolicyDecision | undefined => {
      const risk = risks.find(({ rule }) => (this.settings.builtInRules[rule] ?? 'ask') === effect);
      return risk && { effect, rule: builtInRules[risk.rule], risk: risk.why };
    };
    return (
      own('deny') ?? builtIn('deny') ?? own('ask') ?? own('allow') ?? builtIn('ask') ?? { effect: 'allow' }
    );
  }

  private outOfScope(action: DeviceAction, target: Target, screen: Screen): RiskMatch[] {
    const { scope } = this;
    if (!scope) return [];
    const unnamed = secretsNamedIn(
      action.action === 'type' ? action.text : action.action === 'unlock' ? (action.pin ?? '') : '',
    ).filter((name) => !scope.secrets.has(name));
    const riskMatches: RiskMatch[] = unnamed.map((name) => ({
      risks: [{ rule: 'secrets', why: `Types the secret ${name}, which the goal does not name` }],
    }));
    return [...riskMatches, ...leaving(scope.apps, action, appActedOn(action, target, screen))];
  }
}
