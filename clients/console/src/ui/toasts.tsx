/** A line at the foot of the page that says how something ended. */
import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "./Button.tsx";

type Toast = { text: string; failed?: boolean };

let show: (toast: Toast) => void = () => {};

export const toast = (text: string): void => show({ text });

/** For an action that has no form to show its error in. It stays until it is dismissed. */
export const toastFailure = (error: Error & { hint?: string }): void =>
  show({ text: `${error.message} ${error.hint ?? ""}`, failed: true });

export function Toasts() {
  const [shown, setShown] = useState<Toast>();
  useEffect(() => {
    show = setShown;
    if (!shown || shown.failed) return;
    const timer = setTimeout(() => setShown(undefined), 6000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className={shown.failed ? "toast failed" : "toast"}>
          {shown.text}
          <Button tone="quiet" icon={X} aria-label="Dismiss" onClick={() => setShown(undefined)} />
        </div>
      )}
    </div>
  );
}
