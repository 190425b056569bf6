/**
 * The dialogs that are open. They belong to the frame, not to the row or the page that opened them, so nothing that
 * happens behind one can take away what was typed. Each keeps the props that it was opened with.
 */
import { createContext, type ReactNode, useContext } from "react";
import { createStore } from "./store.ts";

const opened = createStore<{ id: number; dialog: ReactNode; close(): void }[]>([]);
const Closing = createContext(() => {});
let count = 0;

export function openDialog(dialog: ReactNode): void {
  const id = ++count;
  const close = () => opened.set(opened.get().filter((each) => each.id !== id));
  opened.set([...opened.get(), { id, dialog, close }]);
}

/** Closes the dialog that the caller is in. */
export const useClose = (): (() => void) => useContext(Closing);

export function OpenDialogs() {
  return opened.use().map(({ id, dialog, close }) => (
    <Closing key={id} value={close}>
      {dialog}
    </Closing>
  ));
}
