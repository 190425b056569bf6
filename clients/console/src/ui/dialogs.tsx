/** Modal dialogs. One is open for as long as it is rendered, so its state starts afresh each time. */
import { X } from "lucide-react";
import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useAction } from "../api/index.ts";
import { Button, type ButtonProps } from "./Button.tsx";
import { Form, TextField } from "./fields.tsx";
import { Failure } from "./states.tsx";

/** Closes the dialog that a `DialogButton` has opened. */
const Closing = createContext(() => {});

export function useClose(own?: () => void): () => void {
  const byButton = useContext(Closing);
  return own ?? byButton;
}

interface DialogProps {
  title: string;
  wide?: boolean;
  /** For a dialog that no `DialogButton` opened. */
  onClose?(): void;
  children?: ReactNode;
}

export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const close = useClose(onClose);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    // Closing gives the focus back to where it was.
    return () => element?.close();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      className={wide ? "wide" : undefined}
      aria-labelledby={id}
      onCancel={(event) => event.target === dialog.current && close()}
    >
      <div className="row spread">
        <h2 id={id}>{title}</h2>
        <Button tone="quiet" icon={X} aria-label="Close" onClick={close} />
      </div>
      {children}
    </dialog>,
    document.body,
  );
}

interface FormProps extends DialogProps {
  /** What the button says. */
  verb: string;
  tone?: "primary" | "danger";
  disabled?: boolean;
  /** The dialog closes once this succeeds, and shows the error if it fails. */
  onSubmit(): Promise<unknown>;
}

export function FormDialog({ verb, tone = "primary", disabled, onSubmit, children, ...dialog }: FormProps) {
  const action = useAction(onSubmit);
  const close = useClose(dialog.onClose);
  return (
    <Dialog {...dialog}>
      <Form className="stack" onSubmit={() => action.mutate(undefined, { onSuccess: close })}>
        {children}
        <div className="stack verdict">
          <Failure error={action.error} />
          <div className="row end">
            <Button onClick={close}>Cancel</Button>
            <Button type="submit" tone={tone} busy={action.isPending} disabled={disabled}>
              {verb}
            </Button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}

/** Asks before something is destroyed. With `name`, the user must type it. */
export function Confirm({ name, children, ...form }: FormProps & { name?: string }) {
  const [typed, setTyped] = useState("");
  return (
    <FormDialog tone="danger" disabled={name !== undefined && typed.trim() !== name} {...form}>
      <p>{children}</p>
      {name && <TextField label={`Type ${name} to confirm`} value={typed} onChange={setTyped} />}
    </FormDialog>
  );
}

/** A button, and the dialog that it opens. */
export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button} />
      {open && <Closing value={() => setOpen(false)}>{dialog}</Closing>}
    </>
  );
}

interface ConfirmButtonProps {
  verb: string;
  what: string;
  /** The button's, if it isn't the verb alone. */
  label?: string;
  onConfirm(): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** A quiet button that asks "VERB WHAT?" first. */
export function ConfirmButton({ verb, what, label = verb, onConfirm, children }: ConfirmButtonProps) {
  const question = (
    <Confirm title={`${verb} ${what}?`} verb={verb} onSubmit={onConfirm}>
      {children}
    </Confirm>
  );
  return (
    <DialogButton tone="quiet" dialog={question}>
      {label}
    </DialogButton>
  );
}
