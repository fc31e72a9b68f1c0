import { type JSX, useState } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import { Form } from '../../ui/fields';

interface AddressBarProps {
  url: string;
  disabled: boolean;
  onAct?: (action: DeviceAction) => void;
}

/** As browsers do, it takes a bare name for https, and for http if that is this computer. */
function withScheme(typed: string): string {
  if (/^[a-z][\w+.-]*:(?!\d)/i.test(typed)) return typed;
  return `${/^(localhost|127\.)/.test(typed) ? 'http' : 'https'}://${typed}`;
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
