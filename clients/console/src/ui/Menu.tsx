import { useId } from "react";
import { Button, type ButtonProps } from "./Button.tsx";

/** A button that opens a list of quiet buttons, its children. Choosing one, Escape or a click elsewhere closes it. */
export function Menu({ label, children, ...button }: ButtonProps & { label?: string }) {
  const id = useId();
  return (
    <>
      <Button popoverTarget={id} {...button}>
        {label}
      </Button>
      <div id={id} popover="auto" className="menu" onClickCapture={({ currentTarget }) => currentTarget.hidePopover()}>
        {children}
      </div>
    </>
  );
}
