/** Form fields. Each has a label, and gives `onChange` the new value itself. */
import { type ComponentProps, type KeyboardEvent, type ReactNode, type SyntheticEvent, useId } from "react";

type Control<Tag extends "input" | "textarea" | "select", Value> = Omit<ComponentProps<Tag>, "value" | "onChange"> & {
  value: Value;
  onChange(value: NoInfer<Value>): void;
};

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({ label, hint, children }: Labelled & { children(ids: object): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Submitting it loads no page, and submits no form that its dialog was opened from. */
export function Form({ onSubmit, ...rest }: { className: string; onSubmit(): void; children: ReactNode }) {
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    onSubmit();
  }
  /** An Enter that is held down would answer the next question too. */
  function ignoreHeldEnter(event: KeyboardEvent): void {
    if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  }
  return <form onSubmit={submit} onKeyDown={ignoreHeldEnter} {...rest} />;
}

/** Without a visible label, for toolbars and rows of a table. It needs an `aria-label`. */
export function Input({ onChange, ...rest }: Control<"input", string>) {
  return <input autoComplete="off" spellCheck={false} onChange={(event) => onChange(event.target.value)} {...rest} />;
}

/** Its label is also its placeholder, unless it is given one. */
export function Search({ label, ...rest }: { label: string } & Control<"input", string>) {
  return <Input type="search" aria-label={label} placeholder={label} {...rest} />;
}

export function TextField({ label, hint, ...rest }: Labelled & Control<"input", string>) {
  return <Field {...{ label, hint }}>{(ids) => <Input {...ids} {...rest} />}</Field>;
}

/** For SQL and other code. */
export function TextArea({ label, hint, onChange, ...rest }: Labelled & Control<"textarea", string>) {
  return (
    <Field {...{ label, hint }}>
      {(ids) => (
        <textarea rows={3} spellCheck={false} onChange={(event) => onChange(event.target.value)} {...ids} {...rest} />
      )}
    </Field>
  );
}

type Choice<Value> = Control<"select", Value> & { options: readonly (Value | readonly [Value, label: string])[] };

/** Like `Input`, it needs an `aria-label`. */
export function Select<Value extends string | number>({ options, value, onChange, ...rest }: Choice<Value>) {
  const pairs = options.map((option) => (typeof option === "object" ? option : ([option, String(option)] as const)));
  return (
    <select value={value} onChange={(event) => onChange(pairs[event.target.selectedIndex]?.[0] as Value)} {...rest}>
      {pairs.map(([each, label]) => (
        <option key={each} value={each}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string | number>({ label, hint, ...rest }: Labelled & Choice<Value>) {
  return <Field {...{ label, hint }}>{(ids) => <Select {...ids} {...rest} />}</Field>;
}

export function CheckField({ label, hint, value, onChange, ...rest }: Labelled & Control<"input", boolean>) {
  return (
    <label className="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} {...rest} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
