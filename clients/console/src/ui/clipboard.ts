import { toast, toastFailure } from "./toasts.tsx";

/** `what` is for the message, as in "the link". */
export function copy(text: string, what: string): void {
  if (!navigator.clipboard) toastFailure(new Error("Browsers allow copying only on a page that is served over HTTPS."));
  else navigator.clipboard.writeText(text).then(() => toast(`Copied ${what}.`), toastFailure);
}
