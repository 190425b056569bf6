/** Modal dialogs, to be given to `openDialog` or to a `DialogButton`. */
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { isUnanswered, useAction } from "../api/index.ts";
import { Button } from "./Button.tsx";
import { Form } from "./fields.tsx";
import { useClose } from "./open-dialogs.tsx";
import { Failure } from "./states.tsx";

interface DialogProps {
  title: string;
  wide?: boolean;
  children?: ReactNode;
}

/** While it is `locked`, neither Escape nor its close button closes it. A click on the backdrop never does. */
export function Dialog({ title, wide, locked, children }: DialogProps & { locked?: boolean }) {
  const close = useClose();
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    // Closing gives the focus back to where it was.
    return () => element?.close();
  }, []);
  useLayoutEffect(() => {
    if (!locked) return;
    // Refusing the `cancel` event is not enough, since browsers obey a second Escape regardless.
    const ignoreEscape = (event: KeyboardEvent) => event.key === "Escape" && event.preventDefault();
    addEventListener("keydown", ignoreEscape);
    return () => removeEventListener("keydown", ignoreEscape);
  }, [locked]);
  return (
    <dialog
      ref={dialog}
      className={wide ? "wide" : undefined}
      aria-labelledby={id}
      onCancel={(event) => {
        // A file picker that is dismissed sends this event too.
        if (event.target !== dialog.current) return;
        if (locked) event.preventDefault();
        else close();
      }}
    >
      <div className="row spread">
        <h2 id={id}>{title}</h2>
        <Button tone="quiet" icon={X} aria-label="Close" disabled={locked} onClick={close} />
      </div>
      {children}
    </dialog>
  );
}

export interface FormProps<Output = unknown> extends DialogProps {
  /** What the button says. */
  verb: string;
  tone?: "primary" | "danger";
  disabled?: boolean;
  /** The dialog stays open, and shows the error, if this fails. */
  onSubmit(): Promise<Output>;
  /** In place of closing the dialog. */
  onDone?(output: Output): void;
}

/** A request that has been sent can't be called back, so the dialog can't be left until its answer has come. */
export function FormDialog<Output>(props: FormProps<Output>) {
  const { verb, tone = "primary", disabled, onSubmit, onDone, children, ...dialog } = props;
  const close = useClose();
  const action = useAction(() => onSubmit().then(onDone ?? close));
  return (
    <Dialog {...dialog} locked={action.isPending}>
      <Form className="stack" onSubmit={() => action.run()}>
        {children}
        <div className="stack verdict">
          <Failure error={action.error} />
          {isUnanswered(action.error) && (
            <p>It may have been done all the same. Trying again here won't do it twice.</p>
          )}
          <div className="row end">
            <Button disabled={action.isPending} onClick={close}>
              Cancel
            </Button>
            <Button type="submit" tone={tone} busy={action.isPending} disabled={disabled}>
              {verb}
            </Button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}
