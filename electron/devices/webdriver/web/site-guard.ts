/**
 * Runs in the page, and cancels what would load a page of another host than its argument. It returns the host that it
 * has cancelled since its last run. A redirect of the server cannot be cancelled: BiDi could pause each request, but
 * ChromeDriver takes no answer to that while a command waits for the page.
 */
export const GUARD_SITE = `
const key = Symbol.for('tapwarden.site');
if (!window[key]) {
  const guard = (window[key] = {});
  const leaves = (address) => {
    const { protocol, host } = new URL(address, location.href);
    if (!guard.host || !/^https?:$/.test(protocol) || host === guard.host) return false;
    guard.blocked = host;
    return true;
  };
  const cancelIfLeaving = (event, address) => typeof address === 'string' && leaves(address) && event.preventDefault();
  window.navigation?.addEventListener('navigate', (event) => cancelIfLeaving(event, event.destination.url));
  addEventListener('click', (event) => cancelIfLeaving(event, event.composedPath().find((each) => each.localName === 'a')?.href), true);
  addEventListener('submit', (event) => cancelIfLeaving(event, event.target.action), true);
  const open = window.open;
  window.open = (address = '', ...rest) => (leaves(address) ? null : open.call(window, address, ...rest));
}
const { blocked = null } = window[key];
Object.assign(window[key], { host: arguments[0], blocked: null });
return blocked;`;
