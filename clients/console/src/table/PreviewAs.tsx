import { Privilege } from "@lakehouse/proto/v1";
import { useId, useState } from "react";
import { lake, reloadAll, useCall } from "../api/index.ts";
import { maskText } from "../catalog/policies.ts";
import { Button, Form, Input, Loaded, Notice, Section } from "../ui/index.ts";
import { Preview } from "./Preview.tsx";
import type { Subject } from "./subject.ts";

/** What one user gets from the table, and why. `readers` are the names to suggest. */
export function PreviewAs({ readers, ...subject }: Subject & { readers: string[] }) {
  const [typed, setTyped] = useState("");
  const [principal, setPrincipal] = useState("");
  const list = useId();
  const request = { ...subject.place, principal };
  const access = useCall("access", lake.policies.explainAccess, request, { enabled: !!principal });
  function preview(): void {
    setPrincipal(typed.trim());
    // Asking again must show what has changed since, in this window or elsewhere.
    reloadAll();
  }
  const form = (
    <Form className="row" onSubmit={preview}>
      <Input
        aria-label="User to preview as"
        placeholder="Their email"
        size={28}
        list={list}
        value={typed}
        onChange={setTyped}
      />
      <datalist id={list}>
        {readers.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Button type="submit">Preview</Button>
    </Form>
  );
  return (
    <Section
      title="Preview as a user"
      description="See the rows and columns that someone gets, and why."
      actions={form}
    >
      {principal && (
        <Loaded load={access}>
          {({ reach, reasons, filters, masks, problem }) => {
            const reads = reach?.privilege !== Privilege.UNSPECIFIED && !problem;
            const from = (tag: string) => (tag ? `, from the tag ${tag}` : "");
            const lines = [
              `${reasons.join(" ")} ${problem}`,
              ...filters.map(({ filter, tag }) => `Filter ${filter}${from(tag)}`),
              ...masks.map(({ mask, tag }) => `Mask ${mask && maskText(mask)}${from(tag)}`),
            ];
            return (
              <>
                <Notice tone={reads ? undefined : "warning"}>
                  {[...new Set(lines)].map((line) => (
                    <p key={line}>{line}</p>
                  ))}
                </Notice>
                {reads && <Preview {...subject} previewAs={principal} />}
              </>
            );
          }}
        </Loaded>
      )}
    </Section>
  );
}
