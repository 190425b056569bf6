/** The buttons that change something. A read-only token is shown none of them. */
import { Plus } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { useAction } from "../../api/hooks.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button, type ButtonProps } from "../../ui/Button.tsx";
import { Confirm, DialogButton } from "../../ui/dialogs.tsx";
import { toast, toastFailure } from "../../ui/toasts.tsx";

export interface Closing {
  onClose(): void;
}

type OpenProps<Props> = Pick<ButtonProps, "tone" | "icon" | "children"> & {
  form: ComponentType<Props & Closing>;
  /** The form's other props. */
  given?: Props;
};

export function Open<Props extends object>({ form: Form, given, ...button }: OpenProps<Props>) {
  if (useWorkspace().token.readOnly) return null;
  return <DialogButton tone="quiet" dialog={(close) => <Form {...(given as Props)} onClose={close} />} {...button} />;
}

/** A screen's main button. */
export function Add<Props extends object>(props: OpenProps<Props>) {
  return <Open tone="primary" icon={Plus} {...props} />;
}

interface EndProps {
  verb: string;
  what: string;
  onConfirm(): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** Asks first. */
export function End({ verb, what, onConfirm, children }: EndProps) {
  return (
    <Open form={Confirm} given={{ title: `${verb} ${what}?`, verb, onSubmit: onConfirm, children }}>
      {verb}
    </Open>
  );
}

/** Acts at once, and says what `act` gives. */
export function Act({ act, ...button }: ButtonProps & { act(): Promise<string> }) {
  // Not as callbacks of `mutate`, which are dropped if the button has gone by then.
  const action = useAction(() => act().then(toast, toastFailure));
  if (useWorkspace().token.readOnly) return null;
  return <Button tone="quiet" busy={action.isPending} onClick={() => action.mutate()} {...button} />;
}
