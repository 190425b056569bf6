/** Light or dark: the system's choice, until the user makes their own. */
import { useSyncExternalStore } from "react";

export type Theme = "light" | "dark";

const key = "lakehouse.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<() => void>();

const current = (): Theme => (localStorage.getItem(key) as Theme | null) ?? (system.matches ? "dark" : "light");

export function applyTheme(): void {
  document.documentElement.style.colorScheme = current();
  for (const listener of listeners) listener();
}
system.addEventListener("change", applyTheme);

export function setTheme(theme: Theme): void {
  localStorage.setItem(key, theme);
  applyTheme();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useTheme = (): Theme => useSyncExternalStore(subscribe, current);
