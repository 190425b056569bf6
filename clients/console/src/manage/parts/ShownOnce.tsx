import { Copy, Download } from "lucide-react";
import { type ComponentProps, useRef, useState } from "react";
import { copy } from "../../ui/clipboard.ts";
import { Button, Dialog, FormDialog, Notice, useClose } from "../../ui/index.ts";

interface Props extends Omit<ComponentProps<typeof FormDialog>, "onSubmit"> {
  /** As in "the token". */
  what: string;
  fileName?: string;
  make(): Promise<string>;
}

/** A form that makes a credential, and then shows it. Only this dialog ever holds it. */
export function ShownOnce({ what, fileName, make, ...form }: Props) {
  const close = useClose();
  const [secret, setSecret] = useState<string>();
  // The form asks to be closed once it has succeeded, but the secret is still to be shown.
  const made = useRef(false);
  async function submit(): Promise<void> {
    setSecret(await make());
    made.current = true;
  }
  if (secret === undefined) return <FormDialog {...form} onSubmit={submit} onClose={() => made.current || close()} />;
  return (
    <Dialog title={form.title} wide>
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
          <Button tone="primary" onClick={close}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
