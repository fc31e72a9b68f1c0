import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { newError } from '#shared/errors';
import { shorten } from '#shared/text';
import type { Caps } from '#shared/webdriver';
import { type Client, shaped } from './client';
import { isObject, type Server } from './server';

const UPLOAD_TIMEOUT_MS = 30 * 60_000;

export interface Verdict {
  isPassed: boolean;
  reason: string;
}

export interface Cloud {
  name: string;
  domain: string;
  /** The capability that has its own options, and the option that names a session in its dashboard. */
  options: string;
  titleOption: string;
  uploadUrl: (hub: string) => string;
  fileField: string;
  referenceIn: (reply: unknown) => string;
  markScript: (verdict: Verdict) => string;
}

const statusOf = ({ isPassed }: Verdict): string => (isPassed ? 'passed' : 'failed');
const appUrlIn = (reply: unknown): string => shaped(z.object({ app_url: z.string() }), reply).app_url;

export const clouds: Cloud[] = [
  {
    name: 'BrowserStack',
    domain: '.browserstack.com',
    options: 'bstack:options',
    titleOption: 'sessionName',
    uploadUrl: () => 'https://api-cloud.browserstack.com/app-automate/upload',
    fileField: 'file',
    referenceIn: appUrlIn,
    markScript: (verdict) =>
      `browserstack_executor: ${JSON.stringify({
        action: 'setSessionStatus',
        arguments: { status: statusOf(verdict), reason: shorten(verdict.reason, 250) },
      })}`,
  },
  {
    name: 'Sauce Labs',
    domain: '.saucelabs.com',
    options: 'sauce:options',
    titleOption: 'name',
    uploadUrl: (hub) => `https://${hub.replace(/^ondemand\./, 'api.')}/v1/storage/upload`,
    fileField: 'payload',
    // A file's name means whichever build of that name was uploaded last, perhaps by somebody else.
    referenceIn: (reply) =>
      `storage:${shaped(z.object({ item: z.object({ id: z.string() }) }), reply).item.id}`,
    markScript: (verdict) => `sauce:job-result=${statusOf(verdict)}`,
  },
  {
    name: 'LambdaTest',
    domain: '.lambdatest.com',
    options: 'lt:options',
    titleOption: 'name',
    uploadUrl: () => 'https://manual-api.lambdatest.com/app/upload/realDevice',
    fileField: 'appFile',
    referenceIn: appUrlIn,
    markScript: (verdict) => `lambda-status=${statusOf(verdict)}`,
  },
];

const isHostOf = ({ domain }: Cloud, address: string): boolean => new URL(address).hostname.endsWith(domain);

/** LambdaTest's own examples write `LT:Options`. */
const optionsKeyIn = (caps: Caps, { options }: Cloud): string | undefined =>
  Object.keys(caps).find((name) => name.toLowerCase() === options);

/** By its host, or by its options if it is reached through another address. */
export const cloudOf = ({ address, caps }: Server): Cloud | undefined =>
  clouds.find((cloud) => isHostOf(cloud, address)) ?? clouds.find((cloud) => optionsKeyIn(caps, cloud));

export function withTitle(caps: Caps, cloud: Cloud, title: string): Caps {
  const key = optionsKeyIn(caps, cloud) ?? cloud.options;
  const own = caps[key];
  return { ...caps, [key]: { [cloud.titleOption]: shorten(title, 200), ...(isObject(own) && own) } };
}

/** The capabilities with this build as their only app. */
export function withApp(caps: Caps, reference: string): Caps {
  const withoutApp = (group: Caps): Caps =>
    Object.fromEntries(
      Object.entries(group).flatMap(([name, value]) =>
        /^(appium:)?app$/.test(name) ? [] : [[name, isObject(value) ? withoutApp(value) : value]],
      ),
    );
  return { ...withoutApp(caps), 'appium:app': reference };
}

/** Returns the reference by which a session asks for the build. */
export async function uploadBuild(
  client: Client,
  cloud: Cloud,
  file: string,
  signal: AbortSignal,
): Promise<string> {
  const { address, uploadUrl } = client.server;
  // The key was given for the hub, so it goes to the cloud's own host only if the hub is the cloud's too.
  const url = uploadUrl ?? (isHostOf(cloud, address) ? cloud.uploadUrl(new URL(address).host) : undefined);
  if (url === undefined)
    throw newError.INSTALL_FAILED(
      `${client.host} is not a host of ${cloud.name}, so it is not known where builds go.`,
      'Connect again with --upload-url.',
    );
  const [found, name] = [await stat(file), path.basename(file)];
  if (!found.isFile())
    throw newError.INSTALL_FAILED(`${cloud.name} takes no folder.`, 'Zip it, or name an IPA.');
  const { FormData } = await import('undici');
  const form = new FormData();
  form.set('name', name);
  // Read as it is sent, because a build may be larger than the memory.
  const streamed = {
    [Symbol.toStringTag]: 'File',
    name,
    size: found.size,
    stream: () => createReadStream(file),
  };
  form.set(cloud.fileField, streamed, name);
  return cloud.referenceIn(
    await client.request('POST', new URL(url), form, { signal, timeoutMs: UPLOAD_TIMEOUT_MS }),
  );
}
