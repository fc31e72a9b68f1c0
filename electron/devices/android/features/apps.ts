import type { Extras, SettingsPage } from '#shared/actions/app-actions';
import { newError, TapwardenError } from '#shared/errors';
import { comparable, oneLine, shorten } from '#shared/text';
import type { AppControl, AppListing, InstallOptions, LaunchOptions, Links } from '../../device';
import { refusalIn } from '../adb/command-failure';
import type { Shell } from '../adb/shell';
import { frontActivity, startActivity } from './activities';
import { apkFile, installApks } from './install';

const MAX_CANDIDATES = 12;
const LAUNCHER_INTENT = ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER'];
const PERMISSION_PROMPT = /\.(permissioncontroller|packageinstaller)$|^com\.lbe\.security\.miui$/;

const settingsIntents: Record<SettingsPage, string> = {
  main: 'android.settings.SETTINGS',
  wifi: 'android.settings.WIFI_SETTINGS',
  bluetooth: 'android.settings.BLUETOOTH_SETTINGS',
  display: 'android.settings.DISPLAY_SETTINGS',
  sound: 'android.settings.SOUND_SETTINGS',
  battery: 'android.intent.action.POWER_USAGE_SUMMARY',
  location: 'android.settings.LOCATION_SOURCE_SETTINGS',
  apps: 'android.settings.APPLICATION_SETTINGS',
  date: 'android.settings.DATE_SETTINGS',
  accessibility: 'android.settings.ACCESSIBILITY_SETTINGS',
  developer: 'android.settings.APPLICATION_DEVELOPMENT_SETTINGS',
};

const refusal = (what: string, command: string, output: string): TapwardenError =>
  refusalIn(output, command) ??
  newError.APP_COMMAND_FAILED(
    `${what} (${shorten(oneLine(output), 200)}).`,
    'Android protects system apps and device administrators.',
  );

export class Apps implements AppControl, Links {
  constructor(
    private readonly shell: Shell,
    /** Labels by package, which only the Portal knows. */
    private readonly labels: (signal: AbortSignal) => Promise<Map<string, string>>,
    private readonly onCleared: (app: string, signal: AbortSignal) => Promise<void>,
  ) {}

  async installed(signal: AbortSignal, withSystem = true): Promise<string[]> {
    const flags = [...(await this.shell.user(signal)), ...(withSystem ? [] : ['-3'])];
    const output = await this.shell.output(['pm', 'list', 'packages', ...flags], { signal });
    return [...output.matchAll(/^package:(\S+)/gm)].map(([, app = '']) => app);
  }

  async list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]> {
    const [installed, labels] = await Promise.all([this.installed(signal, withSystem), this.labels(signal)]);
    return installed.sort().map((app) => ({ package: app, label: labels.get(app) }));
  }

  async isUnused(app: string, signal: AbortSignal): Promise<boolean> {
    // There is one line for each user of the phone.
    const report = await this.shell.dumpsys(['package', app], signal);
    return report.includes('notLaunched=true') && !report.includes('notLaunched=false');
  }

  async launchable(signal: AbortSignal): Promise<AppListing[]> {
    const [output, labels] = await Promise.all([
      this.query('query-activities', LAUNCHER_INTENT, signal),
      this.labels(signal),
    ]);
    return [...new Set(output.match(/[\w.]+(?=\/)/g))].map((app) => ({
      package: app,
      label: labels.get(app),
    }));
  }

  async find(name: string, signal: AbortSignal): Promise<string[]> {
    const installed = await this.installed(signal);
    if (installed.includes(name)) return [name];
    const labelled = [...(await this.labels(signal))].filter(
      ([, label]) => comparable(label) === comparable(name),
    );
    if (labelled.length > 0) return labelled.map(([app]) => app);

    // A package that is not installed must never match one with a similar name.
    if (name.includes('.')) return [];
    // Android gives no labels to a shell, but most packages carry the app's name.
    const word = name.toLowerCase().replace(/\s+/g, '');
    const fits: ((app: string) => boolean)[] = [
      (app) => app === word || app.endsWith(`.${word}`),
      (app) => app.includes(`.${word}.`),
    ];
    for (const fit of fits) {
      const candidates = installed.filter((app) => fit(app.toLowerCase())).slice(0, MAX_CANDIDATES);
      const activities = await Promise.all(candidates.map((app) => this.mainActivity(app, signal)));
      const launchable = candidates.filter((_, position) => activities[position] !== undefined);
      if (launchable.length > 0) return launchable;
    }
    return [];
  }

  // `monkey` would save the look-up, but it turns auto-rotate on.
  async launch(
    app: string,
    { activity, fresh, extras = {} }: LaunchOptions,
    signal: AbortSignal,
  ): Promise<void> {
    const named = activity?.includes('/') === false ? `${app}/${activity}` : activity;
    const component = named ?? (await this.mainActivity(app, signal));
    if (component === undefined) {
      throw newError.LAUNCH_FAILED(`${app} has no main activity.`, 'Name the activity to start.');
    }
    // The launcher's own intent brings a running app back as it was left.
    const intent = named ? [] : LAUNCHER_INTENT;
    const flags = fresh ? ['--activity-clear-task'] : [];
    const start = {
      intent: [...intent, ...flags, ...Object.entries(extras).flatMap(formatExtra), '-n', component],
      app,
      what: app,
      next: 'Check that the activity exists and is exported.',
    };
    await startActivity(this.shell, start, signal);
  }

  async hasOpened(app: string, inFront: string, signal: AbortSignal): Promise<boolean> {
    if (PERMISSION_PROMPT.test(inFront)) return true;
    const { apps = [] } = (await frontActivity(this.shell, signal)) ?? {};
    // A window of the system, such as a crash dialog, is no activity.
    return apps[0] === inFront && apps.includes(app);
  }

  open(url: string, { app }: { app?: string }, signal: AbortSignal): Promise<void> {
    const intent = ['-a', 'android.intent.action.VIEW', '-d', url, ...(app ? ['-p', app] : [])];
    return startActivity(
      this.shell,
      { intent, app, what: 'The link', next: 'Install an app that handles it.' },
      signal,
    );
  }

  openSettings(page: SettingsPage, signal: AbortSignal): Promise<void> {
    const next = 'Open Settings, and go there by tapping.';
    return startActivity(
      this.shell,
      { intent: ['-a', settingsIntents[page]], what: 'That page', next },
      signal,
    );
  }

  stop(app: string, signal: AbortSignal): Promise<void> {
    return this.end('force-stop', app, signal);
  }

  kill(app: string, signal: AbortSignal): Promise<void> {
    return this.end('kill', app, signal);
  }

  async clearData(app: string, signal: AbortSignal): Promise<void> {
    const user = await this.shell.user(signal);
    const { output } = await this.shell.run(['pm', 'clear', ...user, app], { signal });
    if (!/^Success/m.test(output)) throw refusal(`The data of ${app} was not erased`, 'pm clear', output);
    await this.onCleared(app, signal);
  }

  async install(files: string[], options: InstallOptions, signal: AbortSignal): Promise<void> {
    await installApks(this.shell, await Promise.all(files.map(apkFile)), options, signal);
  }

  async uninstall(app: string, signal: AbortSignal): Promise<void> {
    const [all, added] = await Promise.all([this.installed(signal), this.installed(signal, false)]);
    if (!all.includes(app)) {
      throw newError.APP_NOT_FOUND(`${app} is not installed.`, 'Give the full package name.');
    }
    // With a user named, Android would remove even a system app.
    const user = added.includes(app) ? await this.shell.user(signal) : [];
    const { output } = await this.shell.run(['pm', 'uninstall', ...user, app], {
      signal,
      timeoutMs: 120_000,
    });
    if (!/^Success/m.test(output)) throw refusal(`${app} was not removed`, 'pm uninstall', output);
  }

  private async end(verb: string, app: string, signal: AbortSignal): Promise<void> {
    const user = await this.shell.user(signal);
    const { output, exitCode } = await this.shell.run(['am', verb, ...user, app], { signal });
    if (exitCode || output.includes('Exception'))
      throw refusal(`${app} was not stopped`, `am ${verb}`, output);
  }

  private async mainActivity(app: string, signal: AbortSignal): Promise<string | undefined> {
    const output = await this.query('resolve-activity', [app], signal);
    if (!output.includes('ResolverActivity')) return componentOf(app, output);
    // An app with several launcher entries resolves to Android's chooser; take its first entry.
    return componentOf(app, await this.query('query-activities', [...LAUNCHER_INTENT, app], signal));
  }

  private async query(verb: string, intent: string[], signal: AbortSignal): Promise<string> {
    const user = await this.shell.user(signal);
    return this.shell.output(['cmd', 'package', verb, '--brief', ...user, ...intent], { signal });
  }
}

function formatExtra([key, value]: [string, Extras[string]]): string[] {
  if (typeof value !== 'number') return [typeof value === 'string' ? '--es' : '--ez', key, String(value)];
  const whole = Math.abs(value) < 2 ** 31 ? '--ei' : '--el';
  return [Number.isInteger(value) ? whole : '--ed', key, String(value)];
}

function componentOf(app: string, output: string): string | undefined {
  return output.split(/\s+/).find((word) => word.startsWith(`${app}/`));
}
