import type { JSX } from 'react';
import { type DeviceInfo, isDiscovered, PRACTICE_DEVICE } from '#shared/devices';
import type { ErrorInfo } from '#shared/errors';
import { openDialog } from '../../stores/app-store';
import { choose, useDevices } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Item } from './Item';

const PLATFORM_TOOLS = 'https://developer.android.com/tools/releases/platform-tools';

/** By adb's word for the state. The errors' own advice is also for people at a terminal. */
const fixes = {
  offline:
    'Unlock the phone, and plug the cable in again. For a phone on Wi-Fi, connect again. An emulator may still be starting.',
  'no permissions':
    'Install “android-sdk-platform-tools-common” or “android-udev” with your software manager, and plug it in again.',
};

export function DeviceItem(): JSX.Element {
  const { devices, problem } = useDevices((state) => state.list);
  const chosen = useDevices((state) => state.chosen);
  const phones = devices.filter(isDiscovered);
  const others = devices.filter((device) => !device.problem && device.id !== chosen?.id);
  return (
    <Item title="Device" isMet={chosen !== undefined && !chosen.problem}>
      {!chosen && <p>Looking for devices…</p>}
      {chosen && !chosen.problem && (
        <p>
          {chosen.id === PRACTICE_DEVICE
            ? 'The practice phone is ready. It is simulated, so you can try anything.'
            : `${chosen.name} is ready.`}
        </p>
      )}
      {phones.map((phone) => (
        <PhoneFix key={phone.id} phone={phone} />
      ))}
      {problem && <AdbFix problem={problem} />}
      {chosen && !problem && phones.length === 0 && (
        <>
          <p>
            <strong>No phone is plugged in.</strong> On your phone, tap Build number in About phone seven
            times. Then turn on USB debugging in Developer options, and plug the phone in.
          </p>
          <Button onClick={() => openDialog('wifi')}>Use Wi-Fi instead…</Button>
        </>
      )}
      {others.map((device) => (
        <Button key={device.id} onClick={() => choose(device)}>
          <span className="ellipsis">
            Use {device.id === PRACTICE_DEVICE ? 'the practice phone' : `${device.name} (${device.id})`}
          </span>
        </Button>
      ))}
    </Item>
  );
}

function PhoneFix({ phone: { state, problem } }: { phone: DeviceInfo }): JSX.Element | undefined {
  const fix = Object.entries(fixes).find(([word]) => state.startsWith(word))?.[1];
  return (
    problem && (
      <p className="notice warn">
        <strong>{problem.message}</strong> {fix ?? problem.next}
      </p>
    )
  );
}

function AdbFix({ problem }: { problem: ErrorInfo }): JSX.Element {
  return (
    <>
      {problem.code === 'ADB_NOT_FOUND' ? (
        <>
          <p>
            <strong>A real phone needs adb, which was not found.</strong> Download Google’s platform-tools,
            unzip them, and give the path of the adb file in Settings.
          </p>
          <p className="row">
            <code>{PLATFORM_TOOLS}</code>
            <CopyButton text={PLATFORM_TOOLS} label="Copy the link" />
          </p>
        </>
      ) : (
        <p className="notice warn">
          <strong>{problem.message}</strong>{' '}
          {problem.code === 'ADB_SERVER_UNREACHABLE'
            ? 'Check adb’s path, host and port in Settings. On most computers, leave them empty.'
            : problem.next}
        </p>
      )}
      <Button onClick={() => openDialog('settings', 'General')}>Set up adb…</Button>
    </>
  );
}
