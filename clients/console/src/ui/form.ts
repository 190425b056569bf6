import { useState } from "react";
import { useSearchParams } from "wouter";

/** What a field takes. */
export interface Control<Value> {
  value: Value;
  onChange(value: Value): void;
}

/** A form's values, each one's `Control`, and a way to set them all. To edit a definition, see `useEdit`. */
export function useForm<Values extends object>(initial: Values) {
  const [values, setValues] = useState(initial);
  const field = <Name extends keyof Values>(name: Name): Control<Values[Name]> => ({
    value: values[name],
    onChange: (value: Values[Name]) => setValues((before) => ({ ...before, [name]: value })),
  });
  return [values, field, setValues] as const;
}

/** The same for a list's filters, which are kept in the address. */
export function useFilters<Name extends string>(...names: Name[]) {
  const [search, setSearch] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, search.get(name) ?? ""])) as Record<Name, string>;
  const field = (name: Name) => ({
    value: values[name],
    onChange(value: string) {
      const given = Object.entries<string>({ ...values, [name]: value }).filter(([, each]) => each);
      setSearch(new URLSearchParams(given), { replace: true });
    },
  });
  return [values, field] as const;
}

/** The items of `a, b`. */
export const itemsIn = (text: string): string[] => text.split(",").flatMap((item) => item.trim() || []);

/** The parts of `schema` or `schema.table`. */
export function placeIn(text: string): { schema: string; table: string } {
  const [schema = "", ...rest] = text.trim().split(".");
  return { schema, table: rest.join(".") };
}

export const secondsIn = (days: string): number => Math.round(Number(days) * 86_400);

export const lifetimeRule = { label: "Days until it expires", type: "number", min: 1, max: 3650, placeholder: "90" };

export const tableRule = {
  required: true,
  pattern: "\\s*\\w+\\.\\w+\\s*",
  placeholder: "schema.table",
  title: "schema.table",
};

export const granteeHint = "An email, a service account, or group:NAME.";
