import { toast, toastFailure } from "../../ui/index.ts";

/** Says that something is done. With warnings, it stays until it is dismissed. */
export function tell(done: string, warnings: string[]): void {
  if (warnings.length === 0) toast(done);
  else toastFailure(new Error([done, ...warnings].join(" ")));
}
