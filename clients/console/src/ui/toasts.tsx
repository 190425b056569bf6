/** Lines at the foot of the page that say how things ended. Warnings and failures stay until they are dismissed. */
import { X } from "lucide-react";
import { Button } from "./Button.tsx";
import { inConsoleWords } from "./hints.ts";
import { createStore } from "./store.ts";

interface Toast {
  text: string;
  tone?: "warning" | "danger";
}

const shown = createStore<Toast[]>([]);

const dismiss = (toast: Toast) => shown.set(shown.get().filter((each) => each !== toast));

/** Takes the place of the same text, and of earlier good news. */
function show(toast: Toast): void {
  shown.set([...shown.get().filter(({ text, tone }) => tone && text !== toast.text), toast]);
  if (!toast.tone) setTimeout(() => dismiss(toast), 6000);
}

/** Says that something is done, with the warnings that the lake gave. */
export function toast(done: string, warnings: string[] = []): void {
  if (warnings.length === 0) show({ text: done });
  else show({ text: [done, ...warnings.map(inConsoleWords)].join(" "), tone: "warning" });
}

/** For an action that has no form to show its error in. */
export function toastFailure({ message, hint = "" }: Error & { hint?: string }): void {
  show({ text: inConsoleWords(`${message} ${hint}`), tone: "danger" });
}

export function Toasts() {
  return (
    <div className="toasts" role="status" aria-atomic={false}>
      {shown.use().map((toast) => (
        <div key={toast.text} className={`toast ${toast.tone ?? ""}`}>
          {toast.text}
          <Button tone="quiet" icon={X} aria-label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
