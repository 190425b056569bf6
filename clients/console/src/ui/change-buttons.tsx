/** The buttons that lead to a change. A read-only token is shown none of them. */
import type { ReactNode } from "react";
import { useAction } from "../api/index.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { Button, type ButtonProps } from "./Button.tsx";
import { Confirm, type Consequences } from "./Confirm.tsx";
import { openDialog } from "./open-dialogs.tsx";
import { toastFailure } from "./toasts.tsx";

/** Opens a dialog that changes something. For one that only shows, call `openDialog` from a `Button`. */
export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactNode }) {
  if (useWorkspace().token.readOnly) return null;
  return <Button aria-haspopup="dialog" onClick={() => openDialog(dialog)} {...button} />;
}

interface ConfirmButtonProps extends Consequences {
  verb: string;
  what: string;
  /** The button's, if it isn't the verb alone. */
  label?: string;
  onConfirm(): Promise<unknown>;
}

/** A quiet button that asks "VERB WHAT?" first. */
export function ConfirmButton({ verb, what, label = verb, onConfirm, ...consequences }: ConfirmButtonProps) {
  const question = <Confirm title={`${verb} ${what}?`} verb={verb} onSubmit={onConfirm} {...consequences} />;
  return (
    <DialogButton tone="quiet" dialog={question}>
      {label}
    </DialogButton>
  );
}

/** Acts at once. `act` says how it went with a toast. */
export function ActionButton({ act, ...button }: ButtonProps & { act(): Promise<void> }) {
  const action = useAction(act, toastFailure);
  if (useWorkspace().token.readOnly) return null;
  return <Button tone="quiet" busy={action.isPending} onClick={() => action.run()} {...button} />;
}
