import { Check, ChevronDown, Monitor, Stethoscope, Wifi } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type JSX, useState } from 'react';
import { explain } from '#shared/errors';
import { openDialog, show } from '../../stores/app-store';
import { choose, useDevices } from '../../stores/device-store';
import { useKey } from '../../ui/keys';
import { DeviceName } from './DeviceName';
import './devices.css';

const HOW_TO_ATTACH =
  'To use a real phone, turn on USB debugging in its Developer options and plug it in. It appears here by itself.';

export function DevicePicker(): JSX.Element {
  const { devices, problem } = useDevices((state) => state.list);
  const chosen = useDevices((state) => state.chosen);
  const [open, setOpen] = useState(false);
  useKey('d', () => setOpen(true));

  return (
    <DropdownMenu.Root modal={false} open={open} onOpenChange={setOpen}>
      <DropdownMenu.Trigger
        className="button device-picker"
        aria-label={`Choose a device: ${chosen?.name ?? 'none'}`}
        title="Choose a device (D)"
      >
        {chosen ? <DeviceName device={chosen} /> : 'Looking for devices…'}
        {devices.length > 1 && <span className="muted">{devices.length} devices</span>}
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="device-menu" align="start" sideOffset={6}>
        <DropdownMenu.RadioGroup value={chosen?.id}>
          {devices.map((device) => (
            <DropdownMenu.RadioItem
              key={device.id}
              value={device.id}
              className="device-item"
              onSelect={() => {
                choose(device);
                show('device');
              }}
            >
              <span className="row">
                <DeviceName device={device} />
                <span className="spacer" />
                <DropdownMenu.ItemIndicator asChild>
                  <Check />
                </DropdownMenu.ItemIndicator>
              </span>
              <span className="muted">{device.problem ? explain(device.problem) : device.id}</span>
            </DropdownMenu.RadioItem>
          ))}
        </DropdownMenu.RadioGroup>
        <p className="device-help muted">{problem ? explain(problem) : HOW_TO_ATTACH}</p>
        <DropdownMenu.Item className="device-item row" onSelect={() => openDialog('wifi')}>
          <Wifi /> Connect over Wi-Fi…
        </DropdownMenu.Item>
        <DropdownMenu.Item className="device-item row" onSelect={() => openDialog('others')}>
          <Monitor /> Add a device…
        </DropdownMenu.Item>
        <DropdownMenu.Item className="device-item row" onSelect={() => openDialog('doctor')}>
          <Stethoscope /> Check this device…
        </DropdownMenu.Item>
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
