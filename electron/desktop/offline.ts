import { app } from 'electron';

/** Chromium has nothing to fetch, because Tapwarden's own requests go through Node. Must be called before the app is ready. */
export function keepChromiumOffline(): void {
  // Looking for a proxy is itself a request.
  app.commandLine.appendSwitch('no-proxy-server');
  app.commandLine.appendSwitch(
    'host-resolver-rules',
    'MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  );
  // A session downloads its dictionaries even if no page checks spelling.
  app.on('session-created', (session) => {
    session.setSpellCheckerEnabled(false);
    session.setSpellCheckerLanguages([]);
  });
}
