/** Light or dark: the system's choice, until the user makes their own. */
import { createStore } from "../ui/store.ts";

export type Theme = "light" | "dark";

const key = "lakehouse.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const shown = createStore<Theme>("light");

export function applyTheme(): void {
  const theme = (localStorage.getItem(key) as Theme | null) ?? (system.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = theme;
  shown.set(theme);
}
system.addEventListener("change", applyTheme);

export function setTheme(theme: Theme): void {
  localStorage.setItem(key, theme);
  applyTheme();
}

export const useTheme = shown.use;
