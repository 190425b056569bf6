import { Copy, Download } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { copy } from "../../ui/clipboard.ts";
import { Button, Dialog, FormDialog, Notice, useClose } from "../../ui/index.ts";

interface Props extends Omit<ComponentProps<typeof FormDialog>, "onSubmit" | "onDone"> {
  /** As in "the token". */
  what: string;
  fileName?: string;
  make(): Promise<string>;
}

/** A form that makes a credential, and then shows it. Only this dialog ever holds it. */
export function ShownOnce({ what, fileName, make, ...form }: Props) {
  const close = useClose();
  const [secret, setSecret] = useState<string>();
  if (secret === undefined) return <FormDialog {...form} onSubmit={make} onDone={setSecret} />;
  return (
    // Only Done closes it, since an Escape that was meant for the form would lose the secret.
    <Dialog title={form.title} wide locked>
      <div className="stack">
        <Notice tone="warning">Keep {what} now. It isn't stored, so it can't be shown again.</Notice>
        <pre>{secret}</pre>
        <div className="row end">
          {fileName && (
            <a className="button" download={fileName} href={`data:application/json,${encodeURIComponent(secret)}`}>
              <Download />
              Download
            </a>
          )}
          <Button icon={Copy} onClick={() => copy(secret, what)}>
            Copy
          </Button>
          {/* The second half of a double click on the form's button can land here. */}
          <Button tone="primary" onClick={({ detail }) => detail < 2 && close()}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
