import { setTimeout as sleep } from 'node:timers/promises';
import { answerAsPortal, serveHttp } from '../electron/practice/portal/http';
import { profiles } from '../electron/practice/profiles';
import { enablePortal, makeBare } from './portals';
import { startTestPhone } from './test-phone';

/** In ms. docs/dev/benchmarks.md gives their sources. */
export const PUBLISHED_DELAYS = {
  dump: 2000,
  input: 226,
  injected: 5.6,
  picture: 400,
  content: 300,
  dumpsys: 50,
  capture: 100,
};
export const NO_DELAYS = { dump: 0, input: 0, injected: 0, picture: 0, content: 0, dumpsys: 0, capture: 0 };

const IDLE_WAIT_MS = 1000;
const SLIDE_PIXELS = 600;

// A timer of 0 ms would cost 1.
const wait = (ms: number) => (ms > 0 ? sleep(ms) : undefined);

const shifted = (view, by: number) => ({
  ...view,
  bounds: view.bounds.map((side, which) => (which % 2 === 0 ? side + by : side)),
  children: view.children?.map((child) => shifted(child, by)),
});

/**
 * A practice phone that takes time. With `helper`, a mode, it takes the snapshot helper. With `portalMs` it has the
 * Portal and scrcpy. With neither it is bare.
 * `transition` gives, for each touch, how late the page reacts and how long it then slides, or with `fades` is
 * only dimmed, which no tree shows.
 */
export async function startSlowPhone({
  delays = PUBLISHED_DELAYS,
  helper = undefined,
  scrcpy = false,
  portalMs = undefined,
  transition = () => ({ lateMs: 0, lastsMs: 0 }),
  /** How far into a request the Portal or screencap looks at the screen. */
  moment = () => 0.5,
} = {}) {
  const device = await startTestPhone();
  const motion = animate(device.phone, delays.injected, transition);
  const during = async (ms: number, look) => {
    const before = ms * moment();
    const started = performance.now();
    await wait(before);
    const seen = await look();
    // Drawing the picture is part of the delay, and not on top of it.
    await wait(ms - (performance.now() - started));
    return seen;
  };
  const lasting = (ms: number) => (_, service) => async (channel) => {
    const written = [];
    await during(ms, () => service({ ...channel, write: (data) => written.push(data) }));
    channel.write(Buffer.concat(written));
  };

  device.intercept(/^screencap/, lasting(delays.picture));
  device.intercept(/^input /, (_, service) => async (channel) => {
    await wait(delays.input - delays.injected);
    await service(channel);
    await wait(delays.injected);
  });
  device.intercept(/^uiautomator/, (_, service) => async (channel) => {
    if (delays.dump > 0) {
      // It starts up, and then waits for a second in which nothing moves.
      await sleep(delays.dump - IDLE_WAIT_MS);
      await sleep(IDLE_WAIT_MS);
      while (motion.idleMs() < IDLE_WAIT_MS) await sleep(IDLE_WAIT_MS - motion.idleMs());
    }
    await service(channel);
  });

  device.intercept(/dumpsys/, lasting(delays.dumpsys));

  /** What the snapshot helper has been asked for. */
  const helperCalls = { captures: 0, screenshots: 0 };
  const [capture, screenshot] = ['capture', 'screenshot'].map((name) =>
    device.phone.helper[name].bind(device.phone.helper),
  );
  device.phone.helper.capture = async (options) => {
    helperCalls.captures++;
    const { quietMs, timeoutMs } = options.idle;
    const started = performance.now();
    // A session has heard the events before the request, and a new process has not.
    const idleMs = () =>
      Math.min(motion.idleMs(), options.isSession ? Infinity : performance.now() - started);
    while (idleMs() < quietMs && performance.now() - started < timeoutMs) await sleep(5);
    const snapshot = await during(delays.capture, () => capture(options));
    return {
      ...snapshot,
      headers: { ...snapshot.headers, elapsedMs: Math.round(performance.now() - started) },
    };
  };
  device.phone.helper.screenshot = () => (helperCalls.screenshots++, during(delays.picture, screenshot));

  if (scrcpy) device.withScrcpy();
  if (helper) device.phone.useProfile(helper === 'session' ? profiles.emulator : profiles.plain);
  else if (portalMs === undefined) makeBare(device);
  else {
    enablePortal(device);
    device.withScrcpy();
    device.intercept(/^content /, lasting(portalMs + delays.content));
    const answer = (request) =>
      during(request.path === 'screenshot' ? delays.picture : portalMs, () =>
        answerAsPortal(device.phone, request),
      );
    device.intercept(/^8080$/, (_, isListening) => isListening && ((channel) => serveHttp(channel, answer)));
  }
  return { ...device, ...motion, helperCalls };
}

/** Goes by the clock and not by timers, so a busy machine does not make a transition later than it was asked to be. */
function animate(phone, injectedMs: number, transition) {
  const [touch, transact, scene, pageView] = ['touch', 'transact', 'scene', 'pageView'].map((name) =>
    phone[name].bind(phone),
  );
  const unsettledTouches = [];
  let [starts, ends, fades] = [0, 0, false];
  let pending;

  function land(isForced = false) {
    if (!pending || (!isForced && performance.now() < starts)) return;
    touch(...pending);
    pending = undefined;
  }

  phone.touch = (...args) => {
    if (performance.now() < ends) unsettledTouches.push(args[0]);
    land(true);
    const { lateMs, lastsMs, ...kind } = transition();
    fades = kind.fades;
    pending = args;
    starts = performance.now() + injectedMs + lateMs;
    ends = starts + lastsMs;
  };
  phone.transact = (work) => (land(), transact(work));
  phone.scene = () => {
    land();
    const { windows, ...rest } = scene();
    const dimmed = fades && !pending && performance.now() < ends;
    return { ...rest, windows: dimmed ? windows.map((window) => ({ ...window, dimmed })) : windows };
  };
  phone.pageView = () => {
    const [view, left] = [pageView(), (ends - performance.now()) / (ends - starts)];
    if (pending || fades || !(left > 0)) return view;
    // It slows down towards the end, as Android's own do.
    const by = Math.ceil(SLIDE_PIXELS * left ** 2);
    return { ...view, children: view.children.map((child) => shifted(child, by)) };
  };
  return {
    /** The touches that came before the last one's transition had ended. */
    unsettledTouches,
    /** Negative while a transition is to come or under way. */
    idleMs: () => performance.now() - ends,
  };
}
