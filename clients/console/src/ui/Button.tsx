import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  tone?: "primary" | "danger" | "quiet";
  /** With no children, give an `aria-label`, which is also the tooltip. */
  icon?: LucideIcon;
  /** Shows that its work is under way. It ignores clicks, but keeps the focus. */
  busy?: boolean;
}

export function Button({ tone, icon: Icon, busy, children, className, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={["button", tone, !children && "icon-only", className].filter(Boolean).join(" ")}
      title={rest["aria-label"]}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
