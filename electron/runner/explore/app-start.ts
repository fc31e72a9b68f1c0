import path from 'node:path';
import type { DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import type { ExploreOptions, Start } from '#shared/explore/exploration';
import { isAmong, structureOf, type Structure } from '#shared/explore/structure';
import { flowText, type Line } from '#shared/flows/yaml-writer';
import type { Screen } from '#shared/screen/model';
import { quoted } from '#shared/text';
import { requireFeature, type Device } from '../../devices/device';
import { isStepOf, stepsIn } from '../../flows/parse/flow';
import { headerOf, launchLine, startLines } from '../../flows/record/explored-test';
import { maskCredentials } from '../../masking/credentials';
import type { Services } from '../../services/services';
import type { RunSession } from '../../session/run-session';
import { preflight, withInherited } from '../kinds/flow';
import { playFlow, readFlow } from '../play-flow';

const SIGN_IN_TIMEOUT_MS = 10_000;

function addressOf(app: string): string {
  if (!/^https?:\/\//i.test(app) || !URL.canParse(app))
    throw newError.USAGE(
      `${quoted(app)} is not the address of a site.`,
      'On a browser, the app is an http or https address.',
    );
  if (maskCredentials(app) !== app)
    throw newError.USAGE(
      'The address contains a credential, which would be saved in each test.',
      'Sign in with a setup flow instead.',
    );
  return app;
}

async function packageOn(device: Device, name: string, signal: AbortSignal): Promise<string> {
  const [app, ...others] = await requireFeature(device, 'apps').find(name, signal);
  if (app !== undefined && others.length === 0) return app;
  throw app === undefined
    ? newError.USAGE(
        `No app on ${device.id} matches ${quoted(name)}.`,
        'Install it, or give its package name. A site needs the browser device.',
      )
    : newError.USAGE(
        `${quoted(name)} could be ${[app, ...others].join(' or ')}.`,
        'Give the full package name.',
      );
}

/** Checks the app and the setup. An app's data is erased only if the user has said so, or if it has none yet. */
export async function planStart(
  services: Services,
  options: ExploreOptions,
  devices: Device[],
  signal: AbortSignal,
): Promise<Start> {
  const setup = options.setup === undefined ? undefined : await readFlow(path.resolve(options.setup));
  if (setup) await preflight(services, [setup], { variables: withInherited(services.env) }, signal);
  const steps = setup ? stepsIn(setup) : [];
  const withSetup = (startsApp: boolean): Start['setup'] => setup && { file: setup.source.file, startsApp };
  if (devices.every(({ capabilities }) => capabilities.includes('sites')))
    return {
      app: addressOf(options.app),
      isSite: true,
      erasesData: true,
      setup: withSetup(isStepOf(steps[0], 'launchApp', 'openLink')),
    };
  const [app = '', ...others] = await Promise.all(
    devices.map((device) => packageOn(device, options.app, signal)),
  );
  if (others.some((other) => other !== app))
    throw newError.USAGE(
      `${quoted(options.app)} is not the same app on every device.`,
      'Give the full package name.',
    );
  const names = [app, options.app].map((name) => name.toLowerCase());
  const own = steps.filter(({ args: { appId = setup?.appId ?? app } }) =>
    names.includes(String(appId).toLowerCase()),
  );
  const clears = own.some(
    (step) =>
      isStepOf(step, 'clearState') ||
      (isStepOf(step, 'launchApp') && /^true$/i.test(String(step.args.clearState))),
  );
  const areUnused = await Promise.all(devices.map(async ({ apps }) => apps?.isUnused?.(app, signal)));
  return {
    app,
    isSite: false,
    erasesData: options.eraseData === true || clears || areUnused.every(Boolean),
    setup: withSetup(clears && own.some((step) => isStepOf(step, 'launchApp'))),
  };
}

const asksForPassword = ({ elements }: Screen): boolean =>
  elements.some(({ state }) => state.includes('password'));
const siteName = (host: string): string => host.replace(/^www\./, '');

/** Starts the app for each walk and each replay, and knows the screens on which the setup signs in. */
export class AppStart {
  private readonly signIns: Structure[] = [];
  private readonly signedIn: Structure[] = [];

  constructor(
    private readonly services: Services,
    readonly start: Start,
  ) {}

  isSignedOut(screen: Screen): boolean {
    return this.signIns.length > 0 && isAmong(structureOf(screen), this.signIns);
  }

  async run(session: RunSession): Promise<void> {
    const { start, services } = this;
    if (start.erasesData || !start.setup) await this.play(session, startLines(start, services.files));
    else {
      await this.play(session, [launchLine(start)]);
      if (!isAmong(structureOf(session.frame.screen), this.signedIn))
        await this.play(session, startLines({ ...start, erasesData: true }, services.files).slice(-1), true);
    }
    // A setup often ends with the tap that signs in, and not with a check.
    if (this.stillAsksForPassword(session.frame.screen))
      await session
        .waitFor((screen) => !this.stillAsksForPassword(screen), { timeoutMs: SIGN_IN_TIMEOUT_MS })
        .then(() => session.observe());
    const { screen } = session.frame;
    if (start.isSite && siteName(screen.app) !== siteName(new URL(start.app).host))
      throw newError.LAUNCH_FAILED(
        `The start led to ${screen.app || 'an empty page'}, which is not the site ${start.app}.`,
        'Give a setup flow that signs in and ends on the site, or explore that other address.',
      );
    if (this.stillAsksForPassword(screen))
      throw newError.LAUNCH_FAILED(
        'The setup has ended, and the app still asks for the password.',
        'Run the setup as a test, and correct it.',
      );
    if (this.signedIn.length === 0) this.signedIn.push(structureOf(screen));
  }

  private stillAsksForPassword(screen: Screen): boolean {
    return this.isSignedOut(screen) && asksForPassword(screen);
  }

  private async play(session: RunSession, lines: Line[], mayBeSignedIn = false): Promise<void> {
    const { services, start } = this;
    const flow = await readFlow(path.join(services.files, 'Start'), flowText(headerOf(start), lines));
    const touched: Screen[] = [];
    const beforeAction = ({ action }: DeviceAction, screen: Screen): unknown =>
      ['tap', 'type'].includes(action) && touched.push(screen);
    const { outcome, reason, problem } = await playFlow(services, session, flow, {
      beforeAction,
      suiteFolder: path.dirname(start.setup?.file ?? flow.source.file),
    });
    session.signals.stop.throwIfAborted();
    const { screen } = session.frame;
    const isNeedless =
      mayBeSignedIn && outcome === 'failed' && touched.length === 0 && !asksForPassword(screen);
    if (session.evidence?.crash || (outcome !== 'passed' && outcome !== 'unverified' && !isNeedless)) {
      const cause = reason.replace(/^.*?Start:\d+: /, '');
      throw new TapwardenError(
        problem ? TapwardenError.fromProblem(problem).code : 'LAUNCH_FAILED',
        `${start.setup ? 'The setup failed' : 'The app did not start'}: ${cause}`,
        '',
      );
    }
    if (this.signIns.length === 0) this.signIns.push(...touched.filter(asksForPassword).map(structureOf));
  }
}
