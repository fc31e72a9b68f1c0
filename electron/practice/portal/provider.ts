import { type Call, fail, type Output, print, valueAfter } from '../shell/tool';
import { change, PORTAL_TOKEN, query, success } from './api';
import { PORTAL } from './presence';

/** Android's `content` command. An insert prints nothing, whatever came of it. */
export function content({ args, phone }: Call): Output {
  const [, authority = '', path = ''] =
    /^content:\/\/([^/]*)\/?([^?]*)/.exec(valueAfter(args, '--uri') ?? '') ?? [];
  const bindings = args
    .filter((_, position) => args[position - 1] === '--bind')
    .map((binding) => binding.split(':'));
  const values = Object.fromEntries(bindings.map(([name = '', , ...value]) => [name, value.join(':')]));
  if (authority === 'settings' && args[0] === 'insert') {
    phone.state.settings[`${path}/${values.name ?? ''}`] = values.value ?? '';
    return {};
  }
  if (authority !== PORTAL) {
    return fail(
      `Error while accessing provider:${authority}\njava.lang.IllegalStateException: Could not find provider: ${authority}`,
      0,
    );
  }
  if (args[0] === 'query') {
    const envelope = path === 'auth_token' ? success(PORTAL_TOKEN) : query(phone, path);
    return print(`Row: 0 result=${JSON.stringify(envelope)}`);
  }
  change(phone, path, values);
  return {};
}
