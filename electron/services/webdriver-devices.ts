import type { DeviceConfig } from '#shared/devices';
import { issuesOf, messageOf, newError } from '#shared/errors';
import { quoted } from '#shared/text';
import {
  type Caps,
  capsSchema,
  parseWebDriverId,
  webDriverId,
  type WebDriverRequest,
  webDriverRequestSchema,
} from '#shared/webdriver';
import type { Device } from '../devices/device';
import { Client } from '../devices/webdriver/client';
import { platformOf } from '../devices/webdriver/platforms';
import { isObject, textCapOf } from '../devices/webdriver/server';
import { statusOf } from '../devices/webdriver/status';
import { sha256 } from '../system/hash';
import { isLoopback } from '../system/http';
import type { Services } from './services';

const REFERENCE = /^\$\{secret\.\w+\}$/;
const SECRET_CAP = /(access_?key|api_?key|password|passcode|token|secret|unlockKey)$/i;
const STANDARD_CAPS =
  'browserName browserVersion platformName acceptInsecureCerts pageLoadStrategy proxy setWindowRect timeouts strictFileInteractability unhandledPromptBehavior userAgent webSocketUrl'.split(
    ' ',
  );
const MAX_CAPS_DEPTH = 20;

function parseCaps(json: string): Caps {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch (error) {
    // The parser's own message quotes the text, which may contain a key.
    const [place = ''] = / at position \d+/.exec(messageOf(error)) ?? [];
    throw newError.USAGE(
      `The capabilities are not JSON${place}.`,
      'Give an object such as {"platformName": "iOS"}.',
    );
  }
  // They are often copied from a whole request.
  for (const wrapper of ['capabilities', 'alwaysMatch'])
    if (isObject(parsed) && isObject(parsed[wrapper])) parsed = parsed[wrapper];
  if (
    !isObject(parsed) ||
    (textCapOf(parsed, 'platformName') ?? textCapOf(parsed, 'browserName')) === undefined
  )
    throw newError.USAGE(
      'The capabilities name no platformName and no browserName.',
      'Add one, as in {"platformName": "iOS"}.',
    );
  const withPrefix = (name: string): string =>
    name.includes(':') || STANDARD_CAPS.includes(name) ? name : `appium:${name}`;
  return Object.fromEntries(Object.entries(parsed).map(([name, value]) => [withPrefix(name), value]));
}

/** Clouds' own examples put the user and the key among the capabilities, which are stored. */
function withoutCredentials(caps: Caps, found: { user?: string; key?: string }, depth = 0): Caps {
  if (depth > MAX_CAPS_DEPTH)
    throw newError.USAGE(`The capabilities are nested more than ${MAX_CAPS_DEPTH} deep.`);
  const hasKey = typeof caps.accessKey === 'string';
  const kept = Object.entries(caps).flatMap(([name, value]): [string, unknown][] => {
    if (isObject(value)) return [[name, withoutCredentials(value, found, depth + 1)]];
    if (typeof value !== 'string') return [[name, value]];
    if (name === 'accessKey') found.key ??= value;
    else if (hasKey && /^user(name)?$/i.test(name)) found.user ??= value;
    else if (!SECRET_CAP.test(name) || REFERENCE.test(value)) return [[name, value]];
    else
      throw newError.USAGE(
        `The capability ${quoted(name)} is a secret, and capabilities are stored in a file.`,
        'Write ${secret.NAME} in its place.',
      );
    return [];
  });
  return capsSchema.parse(Object.fromEntries(kept));
}

function parseAddress(text: string, what: string, hasKey: boolean): URL {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.search !== '' || url.hash !== '')
    throw newError.USAGE(
      `${what} is not an http or https address without a query.`,
      'Give one such as http://127.0.0.1:4723.',
    );
  if ((hasKey || url.password !== '') && url.protocol === 'http:' && !isLoopback(url))
    throw newError.USAGE(
      `The key would go to ${url.host} without encryption.`,
      'Use https, or an SSH tunnel to 127.0.0.1.',
    );
  return url;
}

const withoutLogin = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/+$/, '');

/** The secret in which a device's key is kept, if the user gave the key itself. */
const keySecretOf = (name: string): string =>
  `WEBDRIVER_KEY_${name.replace(/\W/g, '_').toUpperCase().slice(0, 40)}_${sha256(name).slice(0, 4)}`;

/**
 * Saves a WebDriver device as a profile, if its server answers. No session is opened.
 * `lasts` is false for a process that ends at once, where a key that is kept only in memory would be lost.
 */
export async function saveWebDriverDevice(
  { secrets, devices, connections }: Services,
  given: WebDriverRequest,
  { signal, lasts }: { signal: AbortSignal; lasts: boolean },
): Promise<Device> {
  const { data: request, error } = webDriverRequestSchema.safeParse(given);
  if (!request) throw newError.USAGE(`The device cannot be saved (${issuesOf(error)}).`);
  const { name, idleSeconds } = request;
  const login = { user: request.user || undefined, key: request.key || undefined };
  const caps = withoutCredentials(parseCaps(request.caps), login);
  const url = parseAddress(request.address, 'The address', login.key !== undefined);
  const [user, key] = [
    login.user ?? (decodeURIComponent(url.username) || undefined),
    login.key ?? (decodeURIComponent(url.password) || undefined),
  ];
  if ((user === undefined) !== (key === undefined))
    throw newError.USAGE('A user name and a key belong together.', 'Give both, or neither.');
  const uploadUrl = request.uploadUrl
    ? withoutLogin(parseAddress(request.uploadUrl, 'The upload address', key !== undefined))
    : undefined;
  const address = withoutLogin(url);

  const revealed = key && (await secrets.reveal(key));
  const mask = (text: string): string => secrets.mask(revealed ? text.replaceAll(revealed, '[key]') : text);
  const { build } = await statusOf(new Client({ address, caps, user, key: revealed }, mask), signal);
  const secret = key === undefined || REFERENCE.test(key) ? undefined : keySecretOf(name);
  if (secret !== undefined && revealed !== undefined) {
    await secrets.save(secret, revealed);
    if (!lasts && (await secrets.list()).some((each) => each.name === secret && each.place === 'memory'))
      throw newError.NO_KEYCHAIN(
        'This computer has no keychain, and the key is never written to a file.',
        "Set TAPWARDEN_SECRET_CLOUD_KEY to it, and give --key '${secret.CLOUD_KEY}'.",
      );
  }
  const options = capsSchema.parse(
    JSON.parse(JSON.stringify({ caps, user, uploadUrl, idleSeconds, simulated: build?.simulated })),
  );
  const config: DeviceConfig = {
    address,
    options,
    credentials: key === undefined ? undefined : { key: secret ? `\${secret.${secret}}` : key },
  };
  const id = webDriverId(platformOf(caps), name);
  const earlier = (await connections.known()).profiles.find((profile) => profile.name === name)?.device;
  const device = await devices.add(id, signal, config);
  // The same name with another platform is another id.
  if (earlier !== undefined && earlier !== id && devices.describe(earlier).onDemand)
    await connections.forgetDevice(earlier);
  await connections.saveProfile({ name, device: id });
  return device;
}

/** Forgets an address, a device or a profile. A WebDriver device goes with its profile, and its key with it. */
export async function forget({ connections, secrets }: Services, name: string): Promise<void> {
  const { profiles, configs = {} } = await connections.known();
  const id = profiles.find((profile) => profile.name === name)?.device ?? name;
  const saved = parseWebDriverId(id);
  if (saved && (id === name || saved.name === name)) {
    await connections.forgetDevice(id);
    const secret = keySecretOf(saved.name);
    if (configs[id]?.credentials?.key === `\${secret.${secret}}`) await secrets.delete(secret);
  }
  await connections.forget(name);
}
