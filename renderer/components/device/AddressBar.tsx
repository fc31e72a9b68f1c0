import { type JSX, useState } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import { Form } from '../../ui/fields';
import { withScheme } from './address';

interface AddressBarProps {
  url: string;
  disabled: boolean;
  onAct?: (action: DeviceAction) => void;
}

export function AddressBar({ url, disabled, onAct }: AddressBarProps): JSX.Element {
  const [typed, setTyped] = useState(url === 'about:blank' ? '' : url);
  return (
    <Form
      className="address-bar"
      onSubmit={() => {
        if (typed.trim() !== '') onAct?.({ action: 'open_url', url: withScheme(typed.trim()) });
      }}
    >
      <input
        aria-label="Address"
        placeholder="Type an address"
        disabled={disabled}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Form>
  );
}
