/** The dialog of a form that `useEdit` keeps, and what it shows when someone else has saved first. */
import { Button } from "./Button.tsx";
import { DataTable } from "./DataTable.tsx";
import { FormDialog, type FormProps } from "./dialogs.tsx";
import type { Conflict, Edit } from "./edit.ts";
import { useClose } from "./open-dialogs.tsx";

type Props = Omit<FormProps, "verb" | "onSubmit" | "onDone"> & { verb?: string; edit: Edit };

export function EditDialog({ edit: { save, conflict }, verb = "Save", disabled, children, ...dialog }: Props) {
  const close = useClose();
  return (
    <FormDialog
      {...dialog}
      verb={verb}
      disabled={disabled || !!conflict}
      onSubmit={save}
      onDone={(saved) => saved && close()}
    >
      {conflict && <ConflictNotice {...conflict} />}
      {children}
    </FormDialog>
  );
}

/** A long form may have been scrolled past it. */
const bringIntoView = (element: HTMLElement | null) => element?.focus();

export function ConflictNotice({ theirs, mine, keepMine, takeTheirs }: Conflict) {
  return (
    <div ref={bringIntoView} className="notice warning stack conflict" role="alert" tabIndex={-1}>
      <strong>It was {theirs ? "changed" : "deleted"} after you opened it, so nothing was saved.</strong>
      {theirs ? <BothSides theirs={theirs} mine={mine} /> : <p>If you keep your changes, saving makes it again.</p>}
      <div className="row">
        <Button onClick={keepMine}>{theirs ? "Add my changes to it" : "Keep my changes"}</Button>
        {theirs && <Button onClick={takeTheirs}>Drop my changes</Button>}
      </div>
    </div>
  );
}

export function BothSides({ theirs, mine }: Record<"theirs" | "mine", Record<string, string>>) {
  const differing = Object.keys(mine).filter((label) => mine[label] !== theirs[label]);
  if (differing.length === 0) return <p>The two differ in nothing that this form shows.</p>;
  const side = (values: Record<string, string>) => (label: string) =>
    values[label] ? <code>{values[label]}</code> : <span className="muted">None</span>;
  return (
    <div className="both-sides">
      <DataTable
        label="Both sides"
        rows={differing}
        columns={{ what: (label) => label, "saved now": side(theirs), yours: side(mine) }}
      />
    </div>
  );
}
