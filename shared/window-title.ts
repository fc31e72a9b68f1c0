/** The page's title while a run waits for a person. The main process watches for it. */
export const WAITING_TITLE = 'Waiting for you · Tapwarden';
