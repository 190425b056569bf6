/** The state of a form for a definition. It never saves over a version that its user hasn't seen. */
import { useState } from "react";
import { absent, isConflict } from "../api/index.ts";
import { useForm } from "./form.ts";
import { changesIn, merge } from "./merge.ts";

interface Options<Saved, Values> {
  /** What the form starts from. Undefined for a new one. */
  saved: Saved | undefined;
  valuesOf(saved: Saved | undefined): Values;
  /** The values as text, by the labels of their fields, for showing both sides of a conflict. */
  describe(values: NoInfer<Values>): Record<string, string>;
  /** The definition as it is now. Undefined if there is none. */
  read(): Promise<Saved | undefined>;
  /** For a form in which a new one is named: what to say if the name is in use. */
  taken?: string;
  /** Must send `ifVersion`. A method that takes single fields is sent only `changes`, and any other what `base` has besides. */
  save(
    values: Values,
    basis: { ifVersion: string; changes: Partial<Values>; base: Saved | undefined },
  ): Promise<unknown>;
}

export interface Conflict {
  /** Undefined if it has been deleted. */
  theirs: Record<string, string> | undefined;
  mine: Record<string, string>;
  keepMine(): void;
  takeTheirs(): void;
}

export interface Edit {
  /** Gives false if it found a conflict, which the user must settle before it is called again. */
  save(): Promise<boolean>;
  conflict: Conflict | undefined;
}

export function useEdit<Saved extends { version: string }, Values extends object>(options: Options<Saved, Values>) {
  const { valuesOf, describe, read, taken } = options;
  const [base, setBase] = useState(options.saved);
  const [values, field, setValues] = useForm(valuesOf(base));
  const [newer, setNewer] = useState<{ theirs: Saved | undefined }>();
  const changes = changesIn(valuesOf(base), values);

  function startFrom(saved: Saved | undefined, typed = valuesOf(saved)): void {
    setBase(saved);
    setValues(typed);
    setNewer(undefined);
  }

  async function save(): Promise<boolean> {
    try {
      await options.save(values, { ifVersion: base?.version ?? absent, changes, base });
      return true;
    } catch (error) {
      if (!isConflict(error)) throw error;
      if (!base && taken) throw new Error(taken);
      setNewer({ theirs: await read() });
      return false;
    }
  }

  function conflictWith(theirs: Saved | undefined): Conflict {
    return {
      theirs: theirs && describe(valuesOf(theirs)),
      mine: describe(values),
      takeTheirs: () => startFrom(theirs),
      keepMine() {
        if (theirs) startFrom(theirs, merge(valuesOf(base), valuesOf(theirs), values));
        else startFrom(base && { ...base, version: absent }, values);
      },
    };
  }

  const edit: Edit = { save, conflict: newer && conflictWith(newer.theirs) };
  return { values, changes, field, edit, startFrom };
}
