import { once } from 'node:events';
import type { Channel, Services } from './channel';
import { type Listener, listen } from './listen';
import { FEATURES } from './services';

export interface Attached {
  serial: string;
  state: string;
  services: Services;
}

/** The devices behind a server. It dispatches `change` when they do. */
export class DeviceTable extends EventTarget {
  constructor(public devices: Attached[]) {
    super();
  }

  replace(devices: Attached[]): void {
    this.devices = devices;
    this.dispatchEvent(new Event('change'));
  }
}

const SERVER_VERSION = 41;
const hex4 = (value: number): string => value.toString(16).padStart(4, '0');
const counted = (text: string): string => hex4(Buffer.byteLength(text)) + text;

/** Implements the adb server's protocol, so that a client needs no adb binary. */
export function startAdbServer(deviceTable: DeviceTable): Promise<Listener> {
  return listen(0, (channel) => serveClient(deviceTable, channel));
}

export async function serveClient(deviceTable: DeviceTable, channel: Channel): Promise<void> {
  const { input, hangUp } = channel;
  const reply = (text: string): void => channel.write(Buffer.from(text));
  const nextRequest = async (): Promise<string> =>
    String(await input.take(parseInt(String(await input.take(4)), 16) || 0));
  const list = (): string =>
    counted(deviceTable.devices.map(({ serial, state }) => `${serial}\t${state}\n`).join(''));

  const request = await nextRequest();
  if (request === 'host:version') return reply(`OKAY${counted(hex4(SERVER_VERSION))}`);
  if (request === 'host:devices' || request === 'host:devices-l') return reply(`OKAY${list()}`);
  if (request === 'host:track-devices') {
    reply(`OKAY${list()}`);
    deviceTable.addEventListener('change', () => reply(list()), { signal: hangUp });
    await Promise.race([once(hangUp, 'abort'), input.take(1)]);
    return;
  }

  const transport = /^host:(?:transport-any|tport:any|transport:(.+)|tport:serial:(.+))$/.exec(request);
  const query = /^host(?:-serial:(.+))?:(features|get-state)$/.exec(request);
  if (!transport && !query) return reply(`FAIL${counted('unknown host service')}`);
  const serial = transport ? (transport[1] ?? transport[2]) : query?.[1];
  const device = deviceTable.devices.find((candidate) => serial === undefined || candidate.serial === serial);
  if (!device) return reply(`FAIL${counted(`device '${serial ?? ''}' not found`)}`);
  if (device.state !== 'device') return reply(`FAIL${counted(`device ${device.state}`)}`);
  if (query) return reply(`OKAY${counted(query[2] === 'features' ? FEATURES : device.state)}`);

  // Newer clients ask with `tport`, and get a transport id as well.
  reply(request.startsWith('host:tport') ? 'OKAY\x01\0\0\0\0\0\0\0' : 'OKAY');
  const service = device.services(await nextRequest());
  if (!service) return reply(`FAIL${counted('closed')}`);
  reply('OKAY');
  await service(channel);
}
