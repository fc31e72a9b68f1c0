import type { AppVersion, System } from '#shared/runs/evidence';
import type { Diagnostics, LogListener, LogWatch } from '../../device';
import type { Shell } from '../adb/shell';
import { AndroidLogWatch } from '../log/log-watch';

const ANSWER_TIMEOUT_MS = 5000;

export class AndroidDiagnostics implements Diagnostics {
  constructor(private readonly shell: Shell) {}

  async system(signal: AbortSignal): Promise<System> {
    const [properties, densities] = await Promise.all([
      this.ask(['getprop'], signal),
      this.ask(['wm', 'density'], signal),
    ]);
    const values = new Map(
      [...properties.matchAll(/^\[(.+?)\]: \[(.+)\]/gm)].map(([, name, is]) => [name, is]),
    );
    const [release, api] = [values.get('ro.build.version.release'), values.get('ro.build.version.sdk')];
    // What the person has chosen comes after the physical one.
    const density = densities.match(/(?<=density: )\d+/g)?.at(-1);
    return {
      os: ['Android', release, api && `(API ${api})`].filter(Boolean).join(' '),
      maker: values.get('ro.product.manufacturer'),
      build: values.get('ro.build.display.id'),
      locale: values.get('persist.sys.locale') ?? values.get('ro.product.locale'),
      density: density === undefined ? undefined : Number(density),
    };
  }

  async versionOf(app: string, signal: AbortSignal): Promise<AppVersion> {
    // An updated system app is listed first, and the one that it replaced after it.
    const report = await this.ask(['dumpsys', 'package', app], signal);
    return {
      app,
      version: /^ +versionName=(?!null\s*$)(.+)/m.exec(report)?.[1]?.trim(),
      build: /^ +versionCode=(\d+)/m.exec(report)?.[1],
    };
  }

  watchLog(listener: LogListener, signal: AbortSignal): LogWatch {
    return new AndroidLogWatch(this.shell, listener, signal);
  }

  isOwnSurface(app: string): boolean {
    return /^android$|\.systemui$|\.permissioncontroller$|\.intentresolver$|launcher|\.home$/i.test(app);
  }

  private ask(words: string[], signal: AbortSignal): Promise<string> {
    return this.shell.output(words, { signal, timeoutMs: ANSWER_TIMEOUT_MS });
  }
}
