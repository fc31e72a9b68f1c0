import { it, onTestFinished } from 'vitest';
import { behindRealAdb } from './bench/behind-adb';
import { steppers } from './bench/steppers';
import { startSlowPhone, NO_DELAYS } from './slow-phone';
const go = (name, who, opts, n, think?) => it(name, {timeout: 200000}, async () => {
  const device = await startSlowPhone(opts); onTestFinished(device.close);
  const tl = []; const t = device.phone.touch; device.phone.touch = (...a) => { tl.push([performance.now(), 'TOUCH']); t(...a); };
  const adb = await behindRealAdb((n) => { const s = device.services(n); const i = n.replace(/.*?:/, '').replace('dumpsys ', '').replace('window ', ''); tl.push([performance.now(), i]); return s && (async (c) => { await s(c); if (/8080|screencap/.test(n)) tl.push([performance.now(), '/' + i]); }); });
  if (process.env.PROF) adb.env.NODE_OPTIONS = process.env.PROF;
  const r = await steppers[who]({ device, ...adb }, n, think);
  console.log(name, r.times.map(Math.round).join(' '), r.spawns, '\n' + tl.slice(-60).map(([t, n], _, a) => `${(t - a[0][0]).toFixed(0)} ${n}`).join(' | '));
});
go('ours50', 'tapwarden', {portalMs: 50}, 12);
go('ours0', 'tapwarden', {portalMs: 0, delays: NO_DELAYS}, 60);
go('bare', 'tapwarden', {}, 4, () => 500);
go('mr', 'mobilerun', {portalMs: 50}, 4);
go('mcp', 'mobileMcp', {portalMs: 50}, 2);
