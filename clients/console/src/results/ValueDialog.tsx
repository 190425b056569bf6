import type { QueryResult } from "@lakehouse/client";
import { Copy } from "lucide-react";
import { copy } from "../ui/clipboard.ts";
import { Button, Dialog } from "../ui/index.ts";

interface Props {
  column: QueryResult["columns"][number] | undefined;
  text: string | null;
}

/** One value, whole. */
export function ValueDialog({ column, text }: Props) {
  return (
    <Dialog title={column?.name ?? ""} wide>
      <div className="stack">
        <div className="row spread">
          <code className="muted">{column?.type}</code>
          <Button icon={Copy} disabled={!text} onClick={() => copy(text ?? "", "the value")}>
            Copy
          </Button>
        </div>
        <pre>{text || <span className="absent">{text === null ? "NULL" : "empty"}</span>}</pre>
      </div>
    </Dialog>
  );
}
