import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  tone?: "primary" | "danger" | "quiet";
  /** With no children, give an `aria-label`, which is also the tooltip. */
  icon?: LucideIcon;
  /** Shows that its work is under way. It ignores clicks, but keeps the focus. Given at all, a double click counts once. */
  busy?: boolean;
}

export function Button({ tone, icon: Icon, busy, children, className, onClick, ...rest }: ButtonProps) {
  const ignores = ({ detail }: MouseEvent) => busy || (busy !== undefined && detail > 1);
  return (
    <button
      type="button"
      className={["button", tone, !children && "icon-only", className].filter(Boolean).join(" ")}
      title={rest["aria-label"]}
      aria-disabled={busy || undefined}
      onClick={(event) => (ignores(event) ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
