/** Asks before something is destroyed, once it has shown what will follow. */
import type { CallOptions } from "@lakehouse/client";
import { type ReactNode, useState } from "react";
import { useLoadOnce } from "../api/index.ts";
import { DependentList, type Thing, useDependents } from "./Dependents.tsx";
import { FormDialog, type FormProps } from "./dialogs.tsx";
import { TextField } from "./fields.tsx";
import { Loaded } from "./states.tsx";

export interface Consequences {
  /** Lists what depends on it. */
  dependentsOf?: Thing;
  /** Looks up a sentence with counts that the screen doesn't have. */
  survey?(call: CallOptions): Promise<string>;
  /** What follows from it. */
  children: ReactNode;
}

/** With `name`, the user must type it. */
export function Confirm({
  name,
  dependentsOf,
  survey,
  children,
  ...form
}: FormProps & Consequences & { name?: string }) {
  const [typed, setTyped] = useState("");
  const dependents = useDependents(dependentsOf);
  const surveyed = useLoadOnce(survey);
  const ready = !dependents.isLoading && !surveyed.isLoading && (name === undefined || typed.trim() === name);
  return (
    <FormDialog tone="danger" wide={!!dependentsOf} disabled={!ready} {...form}>
      <p>{children}</p>
      {survey && <Loaded load={surveyed}>{(sentence) => <p>{sentence}</p>}</Loaded>}
      {dependentsOf && <Loaded load={dependents}>{(found) => <DependentList {...found} />}</Loaded>}
      {name && <TextField label={`Type ${name} to confirm`} value={typed} onChange={setTyped} />}
    </FormDialog>
  );
}
