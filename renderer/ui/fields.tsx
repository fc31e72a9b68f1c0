import type { ComponentProps, JSX } from 'react';

export function Field({ label, ...input }: { label: string } & ComponentProps<'input'>): JSX.Element {
  return (
    <label className="field">
      <span>{label}</span>
      <input autoComplete="off" {...input} />
    </label>
  );
}

/** A number that may be left empty. */
export function NumberField({
  value,
  onValue,
  ...field
}: { label: string; value: number | undefined; onValue: (value: number | undefined) => void } & Omit<
  ComponentProps<'input'>,
  'value'
>): JSX.Element {
  return (
    <Field
      type="number"
      defaultValue={value}
      onChange={({ target }) => onValue(target.value === '' ? undefined : target.valueAsNumber)}
      {...field}
    />
  );
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onValue,
}: {
  label: string;
  value: Value;
  options: Record<Value, string>;
  onValue: (value: Value) => void;
}): JSX.Element {
  return (
    <label className="field">
      <span>{label}</span>
      <select value={value} onChange={({ target }) => onValue(target.value as Value)}>
        {Object.entries<string>(options).map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A form that never navigates. */
export function Form({
  onSubmit,
  ...form
}: { onSubmit: (form: HTMLFormElement) => unknown } & Omit<ComponentProps<'form'>, 'onSubmit'>): JSX.Element {
  return <form {...form} onSubmit={(event) => (event.preventDefault(), onSubmit(event.currentTarget))} />;
}
