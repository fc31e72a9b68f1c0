import { TapwardenError } from '../../../shared/errors';
import { oneLine, shorten } from '../../../shared/words';
import type { LaunchOptions } from '../device';
import type { Shell } from './shell';

const MOST_CANDIDATES = 12;

/** Finds and starts apps. */
export class Apps {
  constructor(private readonly shell: Shell) {}

  async installed(signal: AbortSignal): Promise<string[]> {
    const { output } = await this.shell.run(['pm', 'list', 'packages'], { signal });
    return [...output.matchAll(/^package:(\S+)/gm)].map(([, app = '']) => app);
  }

  async find(name: string, signal: AbortSignal): Promise<string[]> {
    const installed = await this.installed(signal);
    if (installed.includes(name)) return [name];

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
  async launch(app: string, { activity, fresh }: LaunchOptions, signal: AbortSignal): Promise<void> {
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
    const intent = named
      ? []
      : ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER'];
    const flags = fresh ? ['--activity-clear-task'] : [];
    const { output, exitCode } = await this.shell.run(
      ['am', 'start', '-W', ...intent, ...flags, '-n', component],
      {
        signal,
        timeoutMs: 60_000,
      },
    );
    const failure = /^(Error:|Security exception|java\.lang\.\w+Exception).*/m.exec(output)?.[0];
    if (failure !== undefined || exitCode) {
      const message = `${app} did not start (${shorten(oneLine(failure ?? output), 300)}).`;
      throw new TapwardenError('LAUNCH_FAILED', message, 'Check that the activity exists and is exported.');
    }
  }

  private async mainActivity(app: string, signal: AbortSignal): Promise<string | undefined> {
    const { output } = await this.shell.run(['cmd', 'package', 'resolve-activity', '--brief', app], {
      signal,
    });
    if (!output.includes('ResolverActivity')) return componentOf(app, output);
    // An app with several launcher entries resolves to Android's chooser; take its first entry.
    const query = ['query-activities', '--brief', '-a', 'android.intent.action.MAIN'];
    const words = ['cmd', 'package', ...query, '-c', 'android.intent.category.LAUNCHER', app];
    return componentOf(app, (await this.shell.run(words, { signal })).output);
  }
}

function componentOf(app: string, output: string): string | undefined {
  return output.split(/\s+/).find((word) => word.startsWith(`${app}/`));
}
