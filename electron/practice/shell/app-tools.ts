import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import type { App } from '../apps/app';
import { appById, installedApps, launcher, systemUi } from '../apps/installed';
import { instrument } from '../helper/instrument';
import { content } from '../portal/provider';
import { scrcpyServer } from '../scrcpy/server';
import { appops, connectivity, locale, location, notification, uimode } from './condition-tools';
import { broadcast, ime } from './keyboard-tools';
import { componentOf, launchable, pm } from './package-tools';
import { type Call, fail, lines, type Output, print, type Tool, valueAfter } from './tool';

/** A failure is only printed: the exit code stays 0. */
function start({ args, phone }: Call): Output {
  const [component, action] = [
    valueAfter(args, '-n') ?? args.find((arg) => /^[\w.]+\/[\w.]+$/.test(arg)),
    valueAfter(args, '-a'),
  ];
  const waits = args.includes('-W');
  const intent = `Intent { ${[action && `act=${action}`, component && `cmp=${component}`].filter(Boolean).join(' ')} }`;
  const starting = lines(`Starting: ${intent}`);
  const pageIn = (candidate: App): ReturnType<NonNullable<App['resolve']>> =>
    component === undefined ? candidate.resolve?.(action ?? '', valueAfter(args, '-d') ?? '') : undefined;
  const app = installedApps.find(
    (candidate) =>
      pageIn(candidate) ??
      (component === undefined
        ? candidate === launcher && args.includes('android.intent.category.HOME')
        : [componentOf(candidate), `${candidate.id}/${candidate.id}${candidate.activity}`].includes(
            component,
          )),
  );
  if (!app) {
    const error = component
      ? lines('Error type 3', `Error: Activity class {${component}} does not exist.`)
      : lines(`Error: Activity not started, unable to resolve ${intent}`);
    return waits ? { stdout: starting + error } : { stdout: starting, stderr: error };
  }
  const fresh = args.includes('--activity-clear-task') || args.includes('-S');
  const warning =
    phone.frontApp === app && !fresh
      ? lines(
          'Warning: Activity not started, intent has been delivered to currently running top-most instance.',
        )
      : '';
  const page = pageIn(app);
  if (page) phone.show(app, ...page);
  else phone.launch(app, fresh);
  const report = lines('Status: ok', `Activity: ${componentOf(app)}`, 'TotalTime: 0', 'Complete');
  return waits ? { stdout: starting + warning + report } : { stdout: starting, stderr: warning };
}

function am(call: Call): Output | Promise<Output> {
  const [command = '', ...rest] = call.args;
  if (command === 'start' || command === 'start-activity') return start({ ...call, args: rest });
  if (command === 'broadcast') return broadcast(call);
  if (command === 'instrument') return instrument(call);
  if (command === 'get-current-user') return print('0');
  if (command !== 'force-stop' && command !== 'kill') return fail(`Unknown command: ${command}`, 255);
  if (rest.at(-1) === helperBuild.package) call.phone.helper.stop();
  const app = appById(rest.at(-1));
  if (app && (command === 'force-stop' || call.phone.frontApp !== app)) call.phone.stop(app);
  return {};
}

function monkey({ args, phone }: Call): Output {
  const app = launchable(valueAfter(args, '-p'));
  if (!app) return { ...print('** No activities found to run, monkey aborted.'), exitCode: 252 };
  phone.launch(app);
  phone.state.settings['system/accelerometer_rotation'] = '1';
  return print('Events injected: 1');
}

const services = new Map<string, Tool>(
  Object.entries({ package: pm, activity: am, connectivity, notification, uimode, location, locale }),
);

function cmd(call: Call): Output | Promise<Output> {
  const [service = '', ...args] = call.args;
  const tool = services.get(service);
  if (tool) return tool({ ...call, args });
  if (service === 'statusbar' && args[0] === 'expand-notifications') {
    call.phone.show(systemUi, 'shade');
    return {};
  }
  if (service === 'clipboard') return fail('No shell command implementation.', 0);
  return fail(`cmd: Can't find service: ${service}`, 20);
}

export const appTools: Record<string, Tool> = {
  am,
  pm,
  cmd,
  monkey,
  appops,
  content,
  ime,
  app_process: scrcpyServer,
};
