export const REQUEST_CHANNEL = 'tapwarden:request';
export const NOTICE_CHANNEL = 'tapwarden:notice';
