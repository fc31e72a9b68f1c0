import type { JSX } from 'react';
import type { Argument } from '#shared/actions/arguments';
import type { ActionName } from '#shared/actions/catalogue';
import { argumentsFor } from '#shared/actions/support';
import type { Capability } from '#shared/capabilities';
import type { Values } from '../../stores/edit-store';
import './actions.css';

/** An argument that is left empty is absent. */
const LONG_TEXTS = ['text', 'command', 'input', 'instruction', 'script', 'steps'];

interface FieldProps {
  argument: Argument;
  value: unknown;
  onChange: (value: unknown) => void;
}

interface ActionFieldsProps {
  action: ActionName;
  capabilities: Capability[];
  values: Values;
  onChange: (values: Values) => void;
}

/** The form of any action, made from the catalogue. */
export function ActionFields({ action, capabilities, values, onChange }: ActionFieldsProps): JSX.Element {
  return (
    <div className="action-fields">
      {argumentsFor(action, capabilities).map((argument) => (
        <label
          key={argument.name}
          className="field"
          data-name={argument.name}
          data-type={argument.type}
          title={argument.description}
        >
          <span>{argument.name.replaceAll('_', ' ')}</span>
          <Control
            argument={argument}
            value={values[argument.name]}
            onChange={(value) => onChange({ ...values, [argument.name]: value || undefined })}
          />
        </label>
      ))}
    </div>
  );
}

function Control({
  argument: { name, type, choices, required, description },
  value,
  onChange,
}: FieldProps): JSX.Element {
  if (type === 'boolean')
    return (
      <input type="checkbox" checked={value === true} onChange={({ target }) => onChange(target.checked)} />
    );
  const common = {
    value:
      typeof value === 'string' || typeof value === 'number'
        ? value
        : Array.isArray(value)
          ? JSON.stringify(value)
          : '',
    required,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (choices) {
    return (
      <select {...common}>
        <option value="" />
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  if (type === 'integer') return <input type="number" min={0} {...common} />;
  return LONG_TEXTS.includes(name) && required ? (
    <textarea rows={2} placeholder={description} {...common} />
  ) : (
    <input
      type={name === 'pin' ? 'password' : 'text'}
      autoComplete="off"
      placeholder={description}
      {...common}
    />
  );
}
