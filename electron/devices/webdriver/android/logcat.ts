import { CrashReports } from '../../android/log/crash-reports';
import { EchoFilter, parseLine } from '../../android/log/lines';
import { PolledLog } from '../polled-log';

export class Logcat extends PolledLog {
  private readonly reports = new CrashReports(this.listener.isWatched);
  private readonly echoes = new EchoFilter();

  protected async readNew(): Promise<void> {
    const sizeOfReports = (): number =>
      this.reports.crashes.reduce((sum, { stack }) => sum + stack.length, 0);
    // The end of a report may come only with the next reading.
    for (let known = -1; known !== sizeOfReports();) {
      known = sizeOfReports();
      await this.readLines();
    }
    for (const { kind, app, headline, stack } of this.reports.take())
      this.listener.onCrash({ kind, app, headline, stack });
  }

  private async readLines(): Promise<void> {
    for (const line of (await this.entries('logcat')).flatMap((printed) => parseLine(printed) ?? [])) {
      this.reports.add(line);
      const { time, pid, level, tag, text } = this.echoes.apply(line);
      // The driver's server logs each request, with what is typed.
      if (tag !== 'appium') this.listener.onLine({ time, pid, level, tag, text });
    }
  }
}
