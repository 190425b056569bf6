/** The buttons that change something. A read-only token is shown none of them. */
import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { useAction } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button, type ButtonProps, ConfirmButton, DialogButton, toast, toastFailure } from "../../ui/index.ts";

type OpenProps = ComponentProps<typeof DialogButton>;

export function Open(props: OpenProps) {
  return !useWorkspace().token.readOnly && <DialogButton tone="quiet" {...props} />;
}

/** A screen's main button. */
export function Add(props: OpenProps) {
  return <Open tone="primary" icon={Plus} {...props} />;
}

/** Asks first. */
export function End(props: ComponentProps<typeof ConfirmButton>) {
  return !useWorkspace().token.readOnly && <ConfirmButton {...props} />;
}

/** Acts at once, and says what `act` gives. */
export function Act({ act, ...button }: ButtonProps & { act(): Promise<string> }) {
  // Not as callbacks of `mutate`, which are dropped if the button has gone by then.
  const action = useAction(() => act().then(toast, toastFailure));
  if (useWorkspace().token.readOnly) return null;
  return <Button tone="quiet" busy={action.isPending} onClick={() => action.mutate()} {...button} />;
}
