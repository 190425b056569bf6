/** The few moves that most screens take. */
import type { Page } from "playwright-core";

export function movesOn(page: Page) {
  const dialog = page.getByRole("dialog");
  const button = (name: string, within: Pick<Page, "getByRole"> = page) =>
    within.getByRole("button", { name, exact: true });
  const press = (name: string, within?: Pick<Page, "getByRole">) => button(name, within).click();
  return {
    dialog,
    button,
    press,
    row: (text: string) => page.getByRole("row").filter({ hasText: text }),
    /** To a screen of Manage. */
    go: (name: string) => page.getByRole("navigation", { name: "Manage" }).getByRole("link", { name }).click(),
    async fill(fields: Record<string, string>): Promise<void> {
      for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
    },
    typed: (label: string) => dialog.getByLabel(label, { exact: true }).inputValue(),
    chooseFile: (name: string, text: string) =>
      dialog
        .getByLabel("File", { exact: true })
        .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) }),
    /** Presses a dialog's button, and waits for the dialog to close. */
    async submit(verb: string): Promise<void> {
      await press(verb, dialog);
      await dialog.waitFor({ state: "detached" });
    },
    /** Waits until the text shows, in the open dialog if there is one. */
    async see(text: string | RegExp): Promise<void> {
      await ((await dialog.count()) > 0 ? dialog : page).getByText(text).first().waitFor();
    },
  };
}
