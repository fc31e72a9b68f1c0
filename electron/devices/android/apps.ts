import type { Extras, SettingsPage } from '../../../shared/actions/app-actions';
import { TapwardenError } from '../../../shared/errors';
import { comparable, oneLine, shorten } from '../../../shared/words';
import type { AppControl, AppListing, InstallOptions, LaunchOptions } from '../device';
import { installApk } from './install';
import type { Shell } from './shell';

const MOST_CANDIDATES = 12;
const LAUNCHER_INTENT = ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER'];
const LAUNCHER_ENTRIES = ['cmd', 'package', 'query-activities', '--brief', ...LAUNCHER_INTENT];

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

const refusal = (what: string, output: string): TapwardenError =>
  new TapwardenError(
    'APP_COMMAND_FAILED',
    `${what} (${shorten(oneLine(output), 200)}).`,
    'Android protects system apps and device administrators.',
  );

export class Apps implements AppControl {
  constructor(
    private readonly shell: Shell,
    /** Labels by package, which only the Portal knows. */
    private readonly labels: (signal: AbortSignal) => Promise<Map<string, string>>,
  ) {}

  async installed(signal: AbortSignal, withSystem = true): Promise<string[]> {
    const { output } = await this.shell.run(['pm', 'list', 'packages', ...(withSystem ? [] : ['-3'])], {
      signal,
    });
    return [...output.matchAll(/^package:(\S+)/gm)].map(([, app = '']) => app);
  }

  async list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]> {
    const [installed, labels] = await Promise.all([this.installed(signal, withSystem), this.labels(signal)]);
    return installed.sort().map((app) => ({ package: app, label: labels.get(app) }));
  }

  async launchable(signal: AbortSignal): Promise<AppListing[]> {
    const [{ output }, labels] = await Promise.all([
      this.shell.run(LAUNCHER_ENTRIES, { signal }),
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

    // Android gives no labels to a shell, but most packages carry the app's name.
    const word = name.toLowerCase().replace(/\s+/g, '');
    const fits: ((app: string) => boolean)[] = [
      (app) => app === word || app.endsWith(`.${word}`),
      (app) => app.includes(`.${word}.`),
    ];
    for (const fit of fits) {
      const candidates = installed.filter((app) => fit(app.toLowerCase())).slice(0, MOST_CANDIDATES);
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
      throw new TapwardenError(
        'LAUNCH_FAILED',
        `${app} has no main activity.`,
        'Name the activity to start.',
      );
    }
    // The launcher's own intent brings a running app back as it was left.
    const intent = named ? [] : LAUNCHER_INTENT;
    const flags = fresh ? ['--activity-clear-task'] : [];
    await this.start(
      [...intent, ...flags, ...Object.entries(extras).flatMap(extraInWords), '-n', component],
      app,
      'Check that the activity exists and is exported.',
      signal,
    );
  }

  openUrl(url: string, signal: AbortSignal, app?: string): Promise<void> {
    return this.start(
      ['-a', 'android.intent.action.VIEW', '-d', url, ...(app ? ['-p', app] : [])],
      'The link',
      'Install an app that handles it.',
      signal,
    );
  }

  openSettings(page: SettingsPage, signal: AbortSignal): Promise<void> {
    return this.start(
      ['-a', settingsIntents[page]],
      'That page',
      'Open Settings, and go there by tapping.',
      signal,
    );
  }

  async stop(app: string, signal: AbortSignal): Promise<void> {
    const { output } = await this.shell.run(['am', 'force-stop', app], { signal });
    if (output.includes('Exception')) throw refusal(`${app} was not stopped`, output);
  }

  async kill(app: string, signal: AbortSignal): Promise<void> {
    const { output } = await this.shell.run(['am', 'kill', app], { signal });
    if (output.includes('Exception')) throw refusal(`${app} was not ended`, output);
  }

  async clearData(app: string, signal: AbortSignal): Promise<void> {
    const { output } = await this.shell.run(['pm', 'clear', app], { signal });
    if (!/^Success/m.test(output)) throw refusal(`The data of ${app} was not erased`, output);
  }

  install(file: string, options: InstallOptions, signal: AbortSignal): Promise<void> {
    return installApk(this.shell, file, options, signal);
  }

  async uninstall(app: string, signal: AbortSignal): Promise<void> {
    if (!(await this.installed(signal)).includes(app)) {
      throw new TapwardenError('APP_NOT_FOUND', `${app} is not installed.`, 'Give the whole package name.');
    }
    const { output } = await this.shell.run(['pm', 'uninstall', app], { signal, timeoutMs: 120_000 });
    if (!/^Success/m.test(output)) throw refusal(`${app} was not removed`, output);
  }

  /** `am` exits with 0 when it cannot start something. */
  private async start(intent: string[], what: string, next: string, signal: AbortSignal): Promise<void> {
    const { output, exitCode } = await this.shell.run(['am', 'start', '-W', ...intent], {
      signal,
      timeoutMs: 60_000,
    });
    const failure = /^(Error:|Security exception|java\.lang\.\w+Exception).*/m.exec(output)?.[0];
    if (failure === undefined && !exitCode) return;
    throw new TapwardenError(
      'LAUNCH_FAILED',
      `${what} did not open (${shorten(oneLine(failure ?? output), 300)}).`,
      next,
    );
  }

  private async mainActivity(app: string, signal: AbortSignal): Promise<string | undefined> {
    const { output } = await this.shell.run(['cmd', 'package', 'resolve-activity', '--brief', app], {
      signal,
    });
    if (!output.includes('ResolverActivity')) return componentOf(app, output);
    // An app with several launcher entries resolves to Android's chooser; take its first entry.
    return componentOf(app, (await this.shell.run([...LAUNCHER_ENTRIES, app], { signal })).output);
  }
}

function extraInWords([key, value]: [string, Extras[string]]): string[] {
  if (typeof value !== 'number') return [typeof value === 'string' ? '--es' : '--ez', key, String(value)];
  const whole = Math.abs(value) < 2 ** 31 ? '--ei' : '--el';
  return [Number.isInteger(value) ? whole : '--ed', key, String(value)];
}

function componentOf(app: string, output: string): string | undefined {
  return output.split(/\s+/).find((word) => word.startsWith(`${app}/`));
}
