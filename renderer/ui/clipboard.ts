import { messageOf, newError } from '#shared/errors';
import { call } from '../api/client';

export const copyText = (what: string, text: string, next: string): Promise<void> =>
  navigator.clipboard.writeText(text).catch((error: unknown) => {
    throw newError.CLIPBOARD_UNAVAILABLE(`${what} could not be copied (${messageOf(error)}).`, next);
  });

export async function putDiagnosticsOnClipboard(): Promise<void> {
  await copyText(
    'The diagnostics',
    await call('diagnostics.read', null),
    'Try again from the command palette.',
  );
}
