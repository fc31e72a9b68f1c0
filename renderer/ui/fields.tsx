import type { ComponentProps, JSX } from 'react';

interface FieldProps extends ComponentProps<'input'> {
  label: string;
  onValue?: (value: string) => void;
}

export function Field({ label, onValue, ...input }: FieldProps): JSX.Element {
  return (
    <label className="field">
      <span>{label}</span>
      <input autoComplete="off" onChange={({ target }) => onValue?.(target.value)} {...input} />
    </label>
  );
}

/** A number that may be left empty. */
export function NumberField({
  value,
  onValue,
  ...field
}: { value?: number; onValue: (value: number | undefined) => void } & Omit<
  FieldProps,
  'value' | 'onValue'
>): JSX.Element {
  return (
    <Field
      type="number"
      defaultValue={value}
      onValue={(text) => onValue(text === '' ? undefined : Number(text))}
      {...field}
    />
  );
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value'> {
  value: Value | undefined;
  /** A title for each value, or a list of values whose titles come from `titleOf`. */
  options: Record<Value, string> | Value[];
  titleOf?: (value: Value) => string;
  onValue: (value: Value) => void;
}

export function Select<Value extends string>(props: SelectProps<Value>): JSX.Element {
  const { options, titleOf = String, onValue, ...select } = props;
  const entries = Array.isArray(options)
    ? options.map((each) => [each, titleOf(each)])
    : Object.entries<string>(options);
  return (
    <select {...select} onChange={({ target }) => onValue(target.value as Value)}>
      {entries.map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Choice<Value extends string>(props: SelectProps<Value> & { label: string }): JSX.Element {
  const { label, ...select } = props;
  return (
    <label className="field">
      <span>{label}</span>
      <Select {...select} />
    </label>
  );
}

interface CheckboxProps extends ComponentProps<'input'> {
  onValue: (checked: boolean) => void;
}

export function Checkbox({ onValue, children, className = '', ...input }: CheckboxProps): JSX.Element {
  return (
    <label className={`row ${className}`}>
      <input type="checkbox" {...input} onChange={({ target }) => onValue(target.checked)} />
      {children}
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
